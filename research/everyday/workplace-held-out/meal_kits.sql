CREATE TABLE customers (
  id INTEGER PRIMARY KEY,
  full_name TEXT,
  email TEXT,
  postcode_area TEXT,
  household_size INTEGER,
  diet TEXT,
  birth_date DATE,
  signed_up_at TIMESTAMP,
  paused BOOLEAN,
  deleted_at TIMESTAMP
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 60)
INSERT INTO customers SELECT
  i,
  ('["Aiko","Bram","Cleo","Dmitri","Esra","Femi","Greta","Hamid","Ilse","Joao","Kiran","Lotte","Marek","Nuala","Otto","Pia","Rashid","Sanne","Teo","Ulla","Vik","Wanda","Yara"]' ->> (i % 23)) || ' ' || ('["Abara","Brandt","Cruz","Doyle","Ekberg","Farouk","Gill","Horvat","Imai","Jansen","Kaya","Lund","Moss"]' ->> (i * 5 % 13)),
  iif((i * i * 3675 + i * 18559) % 9941 % 100 < 20, NULL, lower('["Aiko","Bram","Cleo","Dmitri","Esra","Femi","Greta","Hamid","Ilse","Joao","Kiran","Lotte","Marek","Nuala","Otto","Pia","Rashid","Sanne","Teo","Ulla","Vik","Wanda","Yara"]' ->> (i % 23)) || i || '@example.org'),
  '["LS","M","BS","EH","CF","NG"]' ->> ((i * i * 6124 + i * 29211) % 9941 % 6),
  1 + (i * i * 3512 + i * 76000) % 9973 * 6 / 9973,
  '["omnivore","vegetarian","vegan","pescatarian"]' ->> ((i * i * 8886 + i * 19534) % 9967 % 4),
  date('1950-01-01', ((i * i * 9350 + i * 33802) % 9941 * 19345 / 9973) || ' days'),
  datetime('now', 'start of day', '-' || (1 + (i * i * 6331 + i * 57882) % 9973 % 900) || ' days', ((i * i * 3407 + i * 34990) % 9973 * 8) || ' seconds'),
  (i * i * 5570 + i * 93383) % 9949 % 100 < 20,
  iif((i * i * 6804 + i * 54173) % 9949 % 100 < 85, NULL, datetime('now', 'start of day', '-' || (1 + (i * i * 9795 + i * 54985) % 9967 % 200) || ' days', ((i * i * 5583 + i * 55998) % 9931 * 8) || ' seconds'))
FROM numbers;

CREATE TABLE recipes (
  id INTEGER PRIMARY KEY,
  title TEXT,
  cuisine TEXT,
  prep_minutes INTEGER,
  kcal INTEGER,
  ingredient_cost_cents INTEGER
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 12)
INSERT INTO recipes SELECT
  i,
  '["Lemon Risotto","Miso Salmon","Bean Chilli","Steak Frites","Tofu Laksa","Chicken Katsu","Falafel Bowl","Prawn Linguine","Mushroom Pie","Lamb Kofta","Dal Makhani","Fish Tacos"]' ->> (i - 1),
  '["Italian","Japanese","Mexican","Indian"]' ->> ((i * i * 5350 + i * 13011) % 9949 % 4),
  10 + (i * i * 8002 + i * 94345) % 9931 * 61 / 9973,
  350 + (i * i * 9515 + i * 92682) % 9973 * 751 / 9973,
  180 + (i * i * 3867 + i * 32796) % 9949 * 721 / 9973
FROM numbers;

CREATE TABLE boxes (
  id INTEGER PRIMARY KEY,
  customer_id INTEGER REFERENCES customers (id),
  delivery_date DATE,
  status TEXT,
  price_cents INTEGER,
  promo_code TEXT,
  courier TEXT
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 700)
INSERT INTO boxes SELECT
  i,
  1 + (i * i * 5554 + i * 78605) % 9967 % 58,
  date('now', '-' || ((i * i * 6885 + i * 31840) % 9967 % 800) || ' days'),
  '["delivered","delivered","delivered","skipped","failed"]' ->> ((i * i * 2138 + i * 11838) % 9949 % 5),
  2500 + (i * i * 5269 + i * 66958) % 9967 * 6501 / 9973,
  iif((i * i * 9473 + i * 15312) % 9931 % 100 < 70, NULL, '["FRESH","FRIEND","COMEBACK"]' ->> ((i * i * 4698 + i * 23346) % 9967 % 3)),
  '["DPD","Yodel","Own fleet"]' ->> ((i * i * 4832 + i * 73941) % 9949 % 3)
FROM numbers;

CREATE TABLE box_recipes (
  id INTEGER PRIMARY KEY,
  box_id INTEGER REFERENCES boxes (id),
  recipe_id INTEGER REFERENCES recipes (id),
  portions INTEGER,
  stars INTEGER
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 900)
INSERT INTO box_recipes SELECT
  i,
  1 + (i * i * 4372 + i * 63547) % 9973 % 698,
  1 + (i * i * 1532 + i * 37603) % 9941 % 12,
  2 + (i * i * 2375 + i * 46449) % 9931 * 5 / 9973,
  iif((i * i * 6485 + i * 63576) % 9973 % 100 < 40, NULL, 1 + (i * i * 6038 + i * 71102) % 9941 * 5 / 9973)
FROM numbers;
