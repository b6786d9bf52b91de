CREATE TABLE models (
  model_id INTEGER PRIMARY KEY,
  model_name TEXT,
  product_family TEXT,
  msrp REAL,
  warranty_months INTEGER,
  launch_year INTEGER
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 10)
INSERT INTO models SELECT
  i,
  '["Breeze 200","Breeze 400","FrostBox","FrostBox XL","SpinPro","SpinPro Eco","HeatWave","QuickBoil","DustAway","DustAway Mini"]' ->> (i - 1),
  '["fans","fans","fridges","fridges","washers","washers","ovens","kettles","vacuums","vacuums"]' ->> (i - 1),
  round(30 + (i * i * 5615 + i * 93543) % 9941 * 1170 / 9973.0, 2),
  '[12,24,36]' ->> ((i * i * 4542 + i * 18325) % 9973 % 3),
  '[2015,2021,2012,2019,2017,2024,2016,2020,2018,2023]' ->> (i - 1)
FROM numbers;

CREATE TABLE owners (
  owner_id INTEGER PRIMARY KEY,
  owner_name TEXT,
  state TEXT,
  contact_email TEXT,
  marketing_ok BOOLEAN
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 70)
INSERT INTO owners SELECT
  i,
  ('["Aiko","Bram","Cleo","Dmitri","Esra","Femi","Greta","Hamid","Ilse","Joao","Kiran","Lotte","Marek","Nuala","Otto","Pia","Rashid","Sanne","Teo","Ulla","Vik","Wanda","Yara"]' ->> (i % 23)) || ' ' || ('["Abara","Brandt","Cruz","Doyle","Ekberg","Farouk","Gill","Horvat","Imai","Jansen","Kaya","Lund","Moss"]' ->> (i * 5 % 13)),
  '["Ohio","Texas","Utah","Maine","Iowa"]' ->> ((i * i * 3975 + i * 51110) % 9967 % 5),
  iif((i * i * 5003 + i * 45781) % 9941 % 100 < 20, NULL, lower('["Aiko","Bram","Cleo","Dmitri","Esra","Femi","Greta","Hamid","Ilse","Joao","Kiran","Lotte","Marek","Nuala","Otto","Pia","Rashid","Sanne","Teo","Ulla","Vik","Wanda","Yara"]' ->> (i % 23)) || i || '@example.org'),
  (i * i * 8210 + i * 42760) % 9931 % 100 < 55
FROM numbers;

CREATE TABLE units (
  unit_id INTEGER PRIMARY KEY,
  serial_no TEXT,
  model_id INTEGER REFERENCES models (model_id),
  owner_id INTEGER REFERENCES owners (owner_id),
  purchased_on DATE,
  retailer TEXT,
  has_extended_cover BOOLEAN
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 200)
INSERT INTO units SELECT
  i,
  'SN-' || (40000 + i * 37),
  1 + (i * i * 3856 + i * 80631) % 9931 % 10,
  1 + (i * i * 2944 + i * 20338) % 9967 % 68,
  date('now', '-' || ((i * i * 6583 + i * 99737) % 9931 % 1400) || ' days'),
  '["Costco","Amazon","Lowes","Direct"]' ->> ((i * i * 8940 + i * 83218) % 9931 % 4),
  (i * i * 5920 + i * 86090) % 9967 % 100 < 25
FROM numbers;

CREATE TABLE service_centers (
  center_id INTEGER PRIMARY KEY,
  center_name TEXT,
  is_third_party BOOLEAN,
  technicians INTEGER
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 6)
INSERT INTO service_centers SELECT
  i,
  '["Dayton","Austin","Provo","Bangor","Ames","Toledo"]' ->> (i - 1),
  (i * i * 5568 + i * 31104) % 9931 % 100 < 50,
  '[4,12,7,3,9,15]' ->> (i - 1)
FROM numbers;

CREATE TABLE repair_claims (
  claim_id INTEGER PRIMARY KEY,
  unit_id INTEGER REFERENCES units (unit_id),
  center_id INTEGER REFERENCES service_centers (center_id),
  symptom TEXT,
  decision TEXT,
  filed_at TIMESTAMP,
  closed_at TIMESTAMP,
  parts_usd REAL,
  labor_usd REAL
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 500)
INSERT INTO repair_claims SELECT
  i,
  1 + (i * i * 4368 + i * 65861) % 9967 % 198,
  1 + (i * i * 2774 + i * 35576) % 9967 % 6,
  '["no power","noise","leak","overheating","display"]' ->> ((i * i * 4750 + i * 63040) % 9973 % 5),
  '["approved","approved","rejected","pending"]' ->> ((i * i * 9444 + i * 69021) % 9941 % 4),
  datetime('now', 'start of day', '-' || (1 + (i * i * 8380 + i * 69994) % 9941 % 760) || ' days', ((i * i * 9844 + i * 40912) % 9931 * 8) || ' seconds'),
  iif((i * i * 5298 + i * 38683) % 9949 % 100 < 15, NULL, datetime(datetime('now', 'start of day', '-' || (1 + (i * i * 8380 + i * 69994) % 9941 % 760) || ' days', ((i * i * 9844 + i * 40912) % 9931 * 8) || ' seconds'), (2 + (i * i * 8516 + i * 26160) % 9967 % 598) || ' hours')),
  round(0 + (i * i * 9263 + i * 36318) % 9949 * 400 / 9973.0, 2),
  round(20 + (i * i * 3307 + i * 55067) % 9941 * 230 / 9973.0, 2)
FROM numbers;
