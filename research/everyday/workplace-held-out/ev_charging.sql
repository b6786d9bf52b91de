CREATE TABLE Operators (
  OperatorId INTEGER PRIMARY KEY,
  OperatorName TEXT,
  HomeCountry TEXT
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 5)
INSERT INTO Operators SELECT
  i,
  '["Voltway","Amperio","GridGo","Sparkline","Joule & Co"]' ->> (i - 1),
  '["Norway","Germany","France","Germany","Spain"]' ->> (i - 1)
FROM numbers;

CREATE TABLE Stations (
  StationId INTEGER PRIMARY KEY,
  StationName TEXT,
  OperatorId INTEGER REFERENCES Operators (OperatorId),
  City TEXT,
  MaxPowerKw INTEGER,
  InstalledOn DATE,
  IsPublic BOOLEAN
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 18)
INSERT INTO Stations SELECT
  i,
  '["Harbour Car Park","Ring Road North","Central Library","Airport P2","Retail Park","Town Hall","Ferry Quay","Motorway 7","Stadium","Science Campus","Old Brewery","Lakeside","Hospital West","Rail Yard","Market Square","Zoo Gate","Tech Park","Beach Road"]' ->> (i - 1),
  1 + (i * i * 5578 + i * 15544) % 9941 % 5,
  '["Oslo","Hamburg","Lyon","Bilbao"]' ->> ((i * i * 7557 + i * 47272) % 9931 % 4),
  '[22,50,150,350]' ->> ((i * i * 6376 + i * 11185) % 9941 % 4),
  date('now', '-' || ((i * i * 1646 + i * 91557) % 9941 % 2500) || ' days'),
  (i * i * 4566 + i * 79306) % 9931 % 100 < 75
FROM numbers;

CREATE TABLE Members (
  MemberId INTEGER PRIMARY KEY,
  MemberName TEXT,
  Tier TEXT,
  CarModel TEXT,
  JoinedOn DATE
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 45)
INSERT INTO Members SELECT
  i,
  ('["Aiko","Bram","Cleo","Dmitri","Esra","Femi","Greta","Hamid","Ilse","Joao","Kiran","Lotte","Marek","Nuala","Otto","Pia","Rashid","Sanne","Teo","Ulla","Vik","Wanda","Yara"]' ->> (i % 23)) || ' ' || ('["Abara","Brandt","Cruz","Doyle","Ekberg","Farouk","Gill","Horvat","Imai","Jansen","Kaya","Lund","Moss"]' ->> (i * 5 % 13)),
  '["Flex","Plus","Fleet"]' ->> ((i * i * 9168 + i * 49711) % 9967 % 3),
  '["Leaf","Model 3","ID.4","Zoe","Ioniq"]' ->> ((i * i * 7570 + i * 86593) % 9967 % 5),
  date('now', '-' || ((i * i * 3525 + i * 24148) % 9949 % 1500) || ' days')
FROM numbers;

CREATE TABLE ChargeSessions (
  SessionId INTEGER PRIMARY KEY,
  StationId INTEGER REFERENCES Stations (StationId),
  MemberId INTEGER REFERENCES Members (MemberId),
  PluggedInAt TIMESTAMP,
  UnpluggedAt TIMESTAMP,
  EnergyKwh REAL,
  AmountEur REAL,
  EndReason TEXT
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 800)
INSERT INTO ChargeSessions SELECT
  i,
  1 + (i * i * 1593 + i * 94964) % 9967 % 16,
  1 + (i * i * 2430 + i * 81036) % 9931 % 43,
  datetime('now', 'start of day', '-' || (1 + (i * i * 4513 + i * 27666) % 9973 % 760) || ' days', ((i * i * 2020 + i * 19170) % 9941 * 8) || ' seconds'),
  datetime(datetime('now', 'start of day', '-' || (1 + (i * i * 4513 + i * 27666) % 9973 % 760) || ' days', ((i * i * 2020 + i * 19170) % 9941 * 8) || ' seconds'), (8 + (i * i * 3011 + i * 20615) % 9973 % 392) || ' minutes'),
  round(2 + (i * i * 3080 + i * 65041) % 9931 * 78 / 9973.0, 2),
  round(1 + (i * i * 1291 + i * 17616) % 9967 * 54 / 9973.0, 2),
  '["full","full","stopped by user","fault"]' ->> ((i * i * 8951 + i * 51959) % 9941 % 4)
FROM numbers;

CREATE TABLE Faults (
  FaultId INTEGER PRIMARY KEY,
  StationId INTEGER REFERENCES Stations (StationId),
  FaultCode TEXT,
  ReportedAt TIMESTAMP,
  FixedAt TIMESTAMP
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 70)
INSERT INTO Faults SELECT
  i,
  1 + (i * i * 7012 + i * 59084) % 9967 % 16,
  '["E12","E40","NET","CABLE"]' ->> ((i * i * 3247 + i * 52343) % 9967 % 4),
  datetime('now', 'start of day', '-' || (1 + (i * i * 5581 + i * 90011) % 9941 % 500) || ' days', ((i * i * 9166 + i * 32652) % 9967 * 8) || ' seconds'),
  iif((i * i * 5455 + i * 28696) % 9941 % 100 < 20, NULL, datetime(datetime('now', 'start of day', '-' || (1 + (i * i * 5581 + i * 90011) % 9941 % 500) || ' days', ((i * i * 9166 + i * 32652) % 9967 * 8) || ' seconds'), (1 + (i * i * 9881 + i * 40687) % 9941 % 199) || ' hours'))
FROM numbers;
