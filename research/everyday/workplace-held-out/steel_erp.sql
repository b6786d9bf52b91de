CREATE TABLE ZK01 ( -- Customer master
  KNR INTEGER PRIMARY KEY, -- Customer number
  NM1 TEXT, -- Customer name
  LND TEXT, -- Country
  BRS INTEGER, -- Industry: 10 = automotive, 20 = construction, 30 = shipbuilding
  KLM INTEGER, -- Credit limit
  SPR CHAR(1) -- Blocked flag
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 20)
INSERT INTO ZK01 SELECT
  i,
  ('["Alder","Birch","Cobalt","Dune","Ember","Fjord","Garnet","Heron","Indigo","Jasper","Kestrel","Larch","Mistral"]' ->> (i % 13)) || ' ' || ('["Works","Trading","Holdings","Services","Union","Direct","Central"]' ->> (i % 7)),
  '["Austria","Poland","Italy","Sweden"]' ->> ((i * i * 2170 + i * 36315) % 9973 % 4),
  '[10,20,30]' ->> ((i * i * 8280 + i * 76796) % 9949 % 3),
  20000 + (i * i * 8237 + i * 80790) % 9967 * 880001 / 9973,
  iif((i * i * 7172 + i * 23746) % 9973 % 100 < 15, 'Y', 'N')
FROM numbers;

CREATE TABLE ZM02 ( -- Materials
  MNR INTEGER PRIMARY KEY, -- Material number
  MTX TEXT, -- Material description
  MGR TEXT, -- Product group: F = flat, L = long, R = round
  STP REAL -- Standard cost per tonne
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 10)
INSERT INTO ZM02 SELECT
  i,
  '["Hot Coil","Cold Coil","Rebar 12","Rebar 16","Wire Rod","Heavy Plate","Beam HEA","Beam IPE","Seamless Tube","Tinplate"]' ->> (i - 1),
  '["F","L","R"]' ->> ((i * i * 3123 + i * 30339) % 9973 % 3),
  round(400 + (i * i * 1833 + i * 48456) % 9967 * 1000 / 9973.0, 2)
FROM numbers;

CREATE TABLE ZA03 ( -- Sales orders
  ANR INTEGER PRIMARY KEY, -- Order number
  KNR INTEGER REFERENCES ZK01 (KNR), -- Customer
  MNR INTEGER REFERENCES ZM02 (MNR), -- Material
  ADT DATE, -- Order date
  LDT DATE, -- Delivery date
  MNG REAL, -- Quantity in tonnes
  NWR REAL, -- Net value of the order
  ST1 TEXT, -- Order status: O = open, D = delivered, X = cancelled
  VKB TEXT -- Sales office
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 600)
INSERT INTO ZA03 SELECT
  i,
  1 + (i * i * 2263 + i * 91672) % 9967 % 18,
  1 + (i * i * 7801 + i * 88270) % 9949 % 10,
  date('now', '-' || ((i * i * 1260 + i * 48908) % 9949 % 800) || ' days'),
  iif((i * i * 6625 + i * 85723) % 9941 % 100 < 15, NULL, date(date('now', '-' || ((i * i * 1260 + i * 48908) % 9949 % 800) || ' days'), (4 + (i * i * 5925 + i * 59152) % 9967 % 66) || ' days')),
  round(2 + (i * i * 7883 + i * 32578) % 9973 * 298 / 9973.0, 2),
  round(2000 + (i * i * 5522 + i * 90485) % 9973 * 298000 / 9973.0, 2),
  '["O","D","D","X"]' ->> ((i * i * 5820 + i * 86668) % 9949 % 4),
  '["Linz","Gdansk","Milan"]' ->> ((i * i * 1451 + i * 48152) % 9967 % 3)
FROM numbers;

CREATE TABLE ZQ04 ( -- Quality complaints
  QNR INTEGER PRIMARY KEY, -- Complaint number
  ANR INTEGER REFERENCES ZA03 (ANR), -- Order
  QDT DATE, -- Date reported
  FGR INTEGER, -- Defect type: 1 = rust, 2 = cracks, 3 = wrong size
  GUT REAL -- Credit given to the customer
);
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 90)
INSERT INTO ZQ04 SELECT
  i,
  1 + (i * i * 3491 + i * 29907) % 9941 % 598,
  date('now', '-' || ((i * i * 5116 + i * 40036) % 9941 % 500) || ' days'),
  '[1,2,3]' ->> ((i * i * 4213 + i * 71589) % 9949 % 3),
  round(100 + (i * i * 8965 + i * 81187) % 9941 * 19900 / 9973.0, 2)
FROM numbers;
