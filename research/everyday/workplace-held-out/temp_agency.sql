CREATE TABLE client_co (
  cl_id INTEGER PRIMARY KEY,
  cl_name TEXT,
  cl_sector TEXT,
  cl_town TEXT,
  cl_pay_terms_days INTEGER
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 14)
INSERT INTO client_co SELECT
  i,
  ('["Alder","Birch","Cobalt","Dune","Ember","Fjord","Garnet","Heron","Indigo","Jasper","Kestrel","Larch","Mistral"]' ->> (i % 13)) || ' ' || ('["Works","Trading","Holdings","Services","Union","Direct","Central"]' ->> (i % 7)),
  '["logistics","hospitality","care","events"]' ->> ((i * i * 4886 + i * 84944) % 9931 % 4),
  '["Derby","Hull","Swindon"]' ->> ((i * i * 6937 + i * 26397) % 9967 % 3),
  '[14,30,60]' ->> ((i * i * 4937 + i * 25841) % 9941 % 3)
FROM numbers;

CREATE TABLE temp_wkr (
  tw_id INTEGER PRIMARY KEY,
  tw_name TEXT,
  tw_dob DATE,
  tw_trade TEXT,
  tw_hourly_pay REAL,
  tw_registered_dt DATE,
  tw_has_car CHAR(1),
  tw_left_dt DATE
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 50)
INSERT INTO temp_wkr SELECT
  i,
  ('["Aiko","Bram","Cleo","Dmitri","Esra","Femi","Greta","Hamid","Ilse","Joao","Kiran","Lotte","Marek","Nuala","Otto","Pia","Rashid","Sanne","Teo","Ulla","Vik","Wanda","Yara"]' ->> (i % 23)) || ' ' || ('["Abara","Brandt","Cruz","Doyle","Ekberg","Farouk","Gill","Horvat","Imai","Jansen","Kaya","Lund","Moss"]' ->> (i * 5 % 13)),
  date('1960-01-01', ((i * i * 2335 + i * 78353) % 9973 * 16790 / 9973) || ' days'),
  '["picker","chef","carer","steward","driver"]' ->> ((i * i * 7846 + i * 58502) % 9931 % 5),
  round(11 + (i * i * 6958 + i * 11030) % 9967 * 13 / 9973.0, 2),
  date('now', '-' || ((i * i * 9303 + i * 24281) % 9941 % 1800) || ' days'),
  iif((i * i * 5695 + i * 21138) % 9949 % 100 < 50, 'Y', 'N'),
  iif((i * i * 9502 + i * 49431) % 9973 % 100 < 80, NULL, date('now', '-' || ((i * i * 4305 + i * 97951) % 9931 % 300) || ' days'))
FROM numbers;

CREATE TABLE shift_bkg (
  sb_id INTEGER PRIMARY KEY,
  cl_id INTEGER REFERENCES client_co (cl_id),
  tw_id INTEGER REFERENCES temp_wkr (tw_id),
  sb_shift_dt DATE,
  sb_hrs INTEGER,
  sb_charge_rate REAL,
  sb_status TEXT,
  sb_is_night CHAR(1)
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 800)
INSERT INTO shift_bkg SELECT
  i,
  1 + (i * i * 5424 + i * 38917) % 9931 % 12,
  1 + (i * i * 2753 + i * 43686) % 9973 % 48,
  date('now', '-' || ((i * i * 7790 + i * 92658) % 9967 % 700) || ' days'),
  4 + (i * i * 7227 + i * 75773) % 9973 * 9 / 9973,
  round(16 + (i * i * 6057 + i * 31318) % 9931 * 24 / 9973.0, 2),
  '["worked","worked","worked","no_show","cancelled"]' ->> ((i * i * 1392 + i * 88113) % 9967 % 5),
  iif((i * i * 6133 + i * 70796) % 9931 % 100 < 25, 'Y', 'N')
FROM numbers;

CREATE TABLE client_inv (
  ci_id INTEGER PRIMARY KEY,
  cl_id INTEGER REFERENCES client_co (cl_id),
  ci_issued_dt DATE,
  ci_paid_dt DATE,
  ci_total REAL
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 160)
INSERT INTO client_inv SELECT
  i,
  1 + (i * i * 4174 + i * 79649) % 9967 % 12,
  date('now', '-' || ((i * i * 4118 + i * 34437) % 9931 % 600) || ' days'),
  iif((i * i * 2860 + i * 67942) % 9931 % 100 < 25, NULL, date(date('now', '-' || ((i * i * 4118 + i * 34437) % 9931 % 600) || ' days'), (3 + (i * i * 8401 + i * 97257) % 9949 % 87) || ' days')),
  round(300 + (i * i * 9605 + i * 95023) % 9931 * 8700 / 9973.0, 2)
FROM numbers;
