CREATE TABLE d_100 ( -- Pharmacies that we supply
  c101 INTEGER PRIMARY KEY, -- Pharmacy ID
  c102 TEXT, -- Pharmacy name
  c103 TEXT, -- City
  c104 TEXT, -- Ownership: I = independent, C = chain, H = hospital
  c105 DATE -- Date the account was opened
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 25)
INSERT INTO d_100 SELECT
  i,
  ('["Alder","Birch","Cobalt","Dune","Ember","Fjord","Garnet","Heron","Indigo","Jasper","Kestrel","Larch","Mistral"]' ->> (i % 13)) || ' ' || ('["Works","Trading","Holdings","Services","Union","Direct","Central"]' ->> (i % 7)),
  '["Porto","Braga","Faro","Lisbon"]' ->> ((i * i * 2880 + i * 24553) % 9973 % 4),
  '["I","C","H"]' ->> ((i * i * 5557 + i * 83967) % 9973 % 3),
  date('now', '-' || ((i * i * 4472 + i * 82973) % 9931 % 3000) || ' days')
FROM numbers;

CREATE TABLE d_200 ( -- Medicines
  c201 INTEGER PRIMARY KEY, -- Medicine ID
  c202 TEXT, -- Brand name
  c203 TEXT, -- Therapy area
  c204 REAL, -- List price per pack
  c205 BOOLEAN, -- Needs refrigeration
  c206 DATE -- Patent expiry date
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 12)
INSERT INTO d_200 SELECT
  i,
  '["Amoxil","Brufen","Crestor","Daflon","Eliquis","Fucidin","Glucophage","Humira","Imodium","Januvia","Keppra","Lasix"]' ->> (i - 1),
  '["antibiotic","cardiac","diabetes","pain"]' ->> ((i * i * 1687 + i * 40200) % 9973 % 4),
  round(2 + (i * i * 5730 + i * 73915) % 9931 * 398 / 9973.0, 2),
  (i * i * 8839 + i * 38715) % 9967 % 100 < 30,
  date('now', '+' || ((i * i * 1444 + i * 79765) % 9949 % 900) || ' days')
FROM numbers;

CREATE TABLE d_300 ( -- Sales representatives
  c301 INTEGER PRIMARY KEY, -- Representative ID
  c302 TEXT, -- Representative name
  c303 DATE, -- Date of birth
  c304 INTEGER -- Annual sales target
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 8)
INSERT INTO d_300 SELECT
  i,
  ('["Aiko","Bram","Cleo","Dmitri","Esra","Femi","Greta","Hamid","Ilse","Joao","Kiran","Lotte","Marek","Nuala","Otto","Pia","Rashid","Sanne","Teo","Ulla","Vik","Wanda","Yara"]' ->> (i % 23)) || ' ' || ('["Abara","Brandt","Cruz","Doyle","Ekberg","Farouk","Gill","Horvat","Imai","Jansen","Kaya","Lund","Moss"]' ->> (i * 5 % 13)),
  date('1962-01-01', ((i * i * 7482 + i * 23353) % 9941 * 13505 / 9973) || ' days'),
  100000 + (i * i * 4071 + i * 79802) % 9949 * 500001 / 9973
FROM numbers;

CREATE TABLE f_900 ( -- Deliveries to pharmacies, one row per medicine
  c901 INTEGER PRIMARY KEY, -- Delivery ID
  c902 INTEGER REFERENCES d_100 (c101), -- Pharmacy
  c903 INTEGER REFERENCES d_200 (c201), -- Medicine
  c904 INTEGER REFERENCES d_300 (c301), -- Representative who made the sale
  c905 DATE, -- Delivery date
  c906 INTEGER, -- Number of packs
  c907 REAL, -- Invoiced amount in euros
  c908 INTEGER -- Outcome: 1 = accepted, 2 = returned, 9 = lost
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 800)
INSERT INTO f_900 SELECT
  i,
  1 + (i * i * 9093 + i * 28763) % 9941 % 23,
  1 + (i * i * 2011 + i * 68147) % 9949 % 12,
  1 + (i * i * 9196 + i * 61717) % 9967 % 8,
  date('now', '-' || ((i * i * 4278 + i * 29958) % 9941 % 780) || ' days'),
  1 + (i * i * 1356 + i * 98330) % 9967 * 200 / 9973,
  round(20 + (i * i * 2286 + i * 43197) % 9941 * 8980 / 9973.0, 2),
  '[1,1,1,2,9]' ->> ((i * i * 2770 + i * 30113) % 9931 % 5)
FROM numbers;
