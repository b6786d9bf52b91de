CREATE TABLE premises (
  premises_id INTEGER PRIMARY KEY,
  account_holder TEXT,
  borough TEXT,
  premises_type TEXT,
  monthly_fee REAL,
  contract_start DATE,
  contract_end DATE,
  cancelled BOOLEAN
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 45)
INSERT INTO premises SELECT
  i,
  ('["Aiko","Bram","Cleo","Dmitri","Esra","Femi","Greta","Hamid","Ilse","Joao","Kiran","Lotte","Marek","Nuala","Otto","Pia","Rashid","Sanne","Teo","Ulla","Vik","Wanda","Yara"]' ->> (i % 23)) || ' ' || ('["Abara","Brandt","Cruz","Doyle","Ekberg","Farouk","Gill","Horvat","Imai","Jansen","Kaya","Lund","Moss"]' ->> (i * 5 % 13)),
  '["Camden","Hackney","Lambeth","Ealing"]' ->> ((i * i * 9969 + i * 84933) % 9967 % 4),
  '["flat","house","shop","office"]' ->> ((i * i * 3847 + i * 60945) % 9973 % 4),
  round(15 + (i * i * 4269 + i * 40190) % 9931 * 125 / 9973.0, 2),
  date('now', '-' || ((i * i * 3287 + i * 37218) % 9973 % 2000) || ' days'),
  date('now', '+' || ((i * i * 2250 + i * 95307) % 9967 % 400) || ' days'),
  (i * i * 4280 + i * 51350) % 9949 % 100 < 15
FROM numbers;

CREATE TABLE sensors (
  sensor_id INTEGER PRIMARY KEY,
  premises_id INTEGER REFERENCES premises (premises_id),
  sensor_type TEXT,
  installed_on DATE,
  battery_level INTEGER
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 140)
INSERT INTO sensors SELECT
  i,
  1 + (i * i * 6111 + i * 90880) % 9941 % 43,
  '["door","motion","smoke","glass break"]' ->> ((i * i * 5099 + i * 28619) % 9967 % 4),
  date('now', '-' || ((i * i * 1932 + i * 88959) % 9931 % 1900) || ' days'),
  3 + (i * i * 5612 + i * 30653) % 9941 * 98 / 9973
FROM numbers;

CREATE TABLE guards (
  guard_id INTEGER PRIMARY KEY,
  guard_name TEXT,
  age INTEGER,
  base TEXT,
  hired_on DATE
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 12)
INSERT INTO guards SELECT
  i,
  ('["Aiko","Bram","Cleo","Dmitri","Esra","Femi","Greta","Hamid","Ilse","Joao","Kiran","Lotte","Marek","Nuala","Otto","Pia","Rashid","Sanne","Teo","Ulla","Vik","Wanda","Yara"]' ->> (i % 23)) || ' ' || ('["Abara","Brandt","Cruz","Doyle","Ekberg","Farouk","Gill","Horvat","Imai","Jansen","Kaya","Lund","Moss"]' ->> (i * 5 % 13)),
  '[23,58,41,36,29,62,47,33,51,26,44,39]' ->> (i - 1),
  '["North","South"]' ->> ((i * i * 2504 + i * 60874) % 9931 % 2),
  date('now', '-' || ((i * i * 3541 + i * 56144) % 9973 % 4000) || ' days')
FROM numbers;

CREATE TABLE alarms (
  alarm_id INTEGER PRIMARY KEY,
  sensor_id INTEGER REFERENCES sensors (sensor_id),
  guard_id INTEGER REFERENCES guards (guard_id),
  triggered_at TIMESTAMP,
  acknowledged_at TIMESTAMP,
  cleared_at TIMESTAMP,
  verdict TEXT,
  callout_charge REAL
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 750)
INSERT INTO alarms SELECT
  i,
  1 + (i * i * 9073 + i * 17193) % 9941 % 138,
  iif((i * i * 9012 + i * 23040) % 9973 % 100 < 30, NULL, 1 + (i * i * 3225 + i * 94099) % 9973 % 12),
  datetime('now', 'start of day', '-' || (1 + (i * i * 8130 + i * 31065) % 9941 % 700) || ' days', ((i * i * 6966 + i * 45434) % 9949 * 8) || ' seconds'),
  datetime(datetime('now', 'start of day', '-' || (1 + (i * i * 8130 + i * 31065) % 9941 % 700) || ' days', ((i * i * 6966 + i * 45434) % 9949 * 8) || ' seconds'), (3 + (i * i * 5065 + i * 10045) % 9973 % 237) || ' seconds'),
  datetime(datetime('now', 'start of day', '-' || (1 + (i * i * 8130 + i * 31065) % 9941 % 700) || ' days', ((i * i * 6966 + i * 45434) % 9949 * 8) || ' seconds'), (6 + (i * i * 5265 + i * 95950) % 9967 % 174) || ' minutes'),
  '["false alarm","false alarm","false alarm","intrusion","fire","test"]' ->> ((i * i * 2902 + i * 73352) % 9967 % 6),
  round(0 + (i * i * 3037 + i * 90279) % 9941 * 120 / 9973.0, 2)
FROM numbers;
