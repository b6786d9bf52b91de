CREATE TABLE advertiser (
  id INTEGER PRIMARY KEY,
  brandName TEXT,
  vertical TEXT,
  commissionPct REAL,
  isPaused BOOLEAN
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 12)
INSERT INTO advertiser SELECT
  i,
  ('["Alder","Birch","Cobalt","Dune","Ember","Fjord","Garnet","Heron","Indigo","Jasper","Kestrel","Larch","Mistral"]' ->> (i % 13)) || ' ' || ('["Works","Trading","Holdings","Services","Union","Direct","Central"]' ->> (i % 7)),
  '["fashion","travel","finance","software"]' ->> ((i * i * 3181 + i * 86006) % 9973 % 4),
  round(2 + (i * i * 8938 + i * 58964) % 9973 * 18 / 9973.0, 2),
  (i * i * 4614 + i * 71056) % 9967 % 100 < 20
FROM numbers;

CREATE TABLE publisher (
  id INTEGER PRIMARY KEY,
  siteName TEXT,
  ownerName TEXT,
  countryName TEXT,
  kind TEXT,
  approvedOn DATE,
  removedOn DATE
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 40)
INSERT INTO publisher SELECT
  i,
  lower('["Alder","Birch","Cobalt","Dune","Ember","Fjord","Garnet","Heron","Indigo","Jasper","Kestrel","Larch","Mistral"]' ->> (i % 13)) || ('["deals","daily","picks","hub","notes","finds","club"]' ->> (i % 7)) || '.example',
  ('["Aiko","Bram","Cleo","Dmitri","Esra","Femi","Greta","Hamid","Ilse","Joao","Kiran","Lotte","Marek","Nuala","Otto","Pia","Rashid","Sanne","Teo","Ulla","Vik","Wanda","Yara"]' ->> (i % 23)) || ' ' || ('["Abara","Brandt","Cruz","Doyle","Ekberg","Farouk","Gill","Horvat","Imai","Jansen","Kaya","Lund","Moss"]' ->> (i * 5 % 13)),
  '["Brazil","Canada","India","Ireland"]' ->> ((i * i * 4233 + i * 44781) % 9931 % 4),
  '["blog","coupon","cashback","influencer"]' ->> ((i * i * 9767 + i * 61977) % 9967 % 4),
  date('now', '-' || ((i * i * 6286 + i * 83108) % 9967 % 1600) || ' days'),
  iif((i * i * 3237 + i * 82543) % 9949 % 100 < 85, NULL, date('now', '-' || ((i * i * 8707 + i * 41088) % 9967 % 300) || ' days'))
FROM numbers;

CREATE TABLE conversion (
  id INTEGER PRIMARY KEY,
  advertiserId INTEGER REFERENCES advertiser (id),
  publisherId INTEGER REFERENCES publisher (id),
  clickedAt TIMESTAMP,
  convertedAt TIMESTAMP,
  basketValue REAL,
  commission REAL,
  state TEXT,
  deviceType TEXT,
  isNewCustomer BOOLEAN
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 900)
INSERT INTO conversion SELECT
  i,
  1 + (i * i * 6029 + i * 59680) % 9931 % 12,
  1 + (i * i * 7633 + i * 47992) % 9931 % 38,
  datetime('now', 'start of day', '-' || (1 + (i * i * 6350 + i * 37144) % 9973 % 760) || ' days', ((i * i * 2159 + i * 44551) % 9973 * 8) || ' seconds'),
  datetime(datetime('now', 'start of day', '-' || (1 + (i * i * 6350 + i * 37144) % 9973 % 760) || ' days', ((i * i * 2159 + i * 44551) % 9973 * 8) || ' seconds'), (1 + (i * i * 9526 + i * 22785) % 9973 % 899) || ' minutes'),
  round(8 + (i * i * 3005 + i * 28600) % 9931 * 892 / 9973.0, 2),
  round(1 + (i * i * 7925 + i * 48974) % 9949 * 89 / 9973.0, 2),
  '["confirmed","confirmed","pending","declined"]' ->> ((i * i * 7883 + i * 33506) % 9941 % 4),
  '["mobile","desktop","tablet"]' ->> ((i * i * 2997 + i * 75234) % 9931 % 3),
  (i * i * 2144 + i * 58923) % 9967 % 100 < 40
FROM numbers;

CREATE TABLE payout (
  id INTEGER PRIMARY KEY,
  publisherId INTEGER REFERENCES publisher (id),
  paidOn DATE,
  amount REAL,
  method TEXT
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 150)
INSERT INTO payout SELECT
  i,
  1 + (i * i * 5453 + i * 37306) % 9973 % 38,
  date('now', '-' || ((i * i * 7495 + i * 37346) % 9931 % 700) || ' days'),
  round(20 + (i * i * 4295 + i * 74599) % 9941 * 2980 / 9973.0, 2),
  '["PayPal","wire","Payoneer"]' ->> ((i * i * 3548 + i * 99164) % 9931 % 3)
FROM numbers;
