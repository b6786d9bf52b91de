CREATE TABLE beers (
  beer_id INTEGER PRIMARY KEY,
  beer_name TEXT,
  style TEXT,
  abv REAL,
  ibu INTEGER,
  seasonal TEXT,
  launched TEXT
);
INSERT INTO beers VALUES
(1,'Hop Harvest','porter',3.7,23,'false','2023-08-22'),
(2,'Night Shift','stout',3.5,49,'false','2020-04-04'),
(3,'Golden Mile','saison',5.1,NULL,'true','2017-06-07'),
(4,'Red Kite','porter',4.2,15,'true','2020-12-04'),
(5,'Hoppy Trails','lager',5.7,27,'true','2024-04-11'),
(6,'Old Anvil','stout',4.7,51,'false','2021-09-10'),
(7,'Winter Warmer','porter',5,42,'false','2019-07-29'),
(8,'Citra Hop Bomb','IPA',9.0,67,'false','2020-05-14'),
(9,'Mill Race','porter',7.9,NULL,'false','2019-09-02'),
(10,'Black Dog','porter',9.5,20,'true','2024-09-06'),
(11,'Summer Haze','IPA',5,NULL,'false','2015-03-09'),
(12,'Copper Pot','IPA',7.0,77,'false','2017-09-25'),
(13,'Low Tide','saison',7.6,59,'false','2019-08-12'),
(14,'Barn Owl','IPA',6.8,26,'true','2017-01-26');

CREATE TABLE brewers (
  brewer_id INTEGER PRIMARY KEY,
  first_name TEXT,
  last_name TEXT,
  shift TEXT,
  salary INTEGER,
  birth_date TEXT
);
INSERT INTO brewers VALUES
(1,'Maya','Zeller','night',26500,'1988-01-11'),
(2,'Elif','Eriksen','weekend',34500,'1999-03-08'),
(3,'Nora','Quinn','weekend',28000,'1965-02-17'),
(4,'Jana','Patel','night',43500,'1965-11-27'),
(5,'Rafael','Olsen','night',26000,'1964-02-03'),
(6,'Nora','Ibarra','night',32500,'1964-01-07'),
(7,'Paula','Novak','night',45500,'1989-04-02'),
(8,'Aaron','Walsh','weekend',40000,'1963-10-08'),
(9,'Kofi','Quinn','day',52000,'1974-11-19'),
(10,'Kira','Costa','day',51000,'1973-05-19');

CREATE TABLE batches (
  batch_id INTEGER PRIMARY KEY,
  lot_code TEXT,
  beer_id INTEGER REFERENCES beers(beer_id),
  brewer_id INTEGER REFERENCES brewers(brewer_id),
  brewed_on TEXT,
  planned_litres INTEGER,
  actual_litres INTEGER,
  passed_qc TEXT
);
INSERT INTO batches VALUES
(1,'L2692',13,7,'2023-01-23',500,463,'false'),
(2,'L2694',4,9,'2024-11-02',2200,1973,'true'),
(3,'L2699',11,9,'2023-11-13',1500,1422,'true'),
(4,'L2700',4,4,'2023-11-06',1400,1343,'true'),
(5,'L2702',9,7,'2024-12-23',2200,1813,'true'),
(6,'L2704',10,6,'2024-05-15',2500,2321,'true'),
(7,'L2706',10,6,'2024-03-27',2900,2400,'true'),
(8,'L2715',2,7,'2024-10-28',1100,922,'false'),
(9,'L2716',6,5,'2024-11-23',1800,1756,'true'),
(10,'L2718',4,7,'2023-01-17',1100,1011,'true'),
(11,'L2719',13,7,'2024-07-14',2600,2169,'true'),
(12,'L2725',8,1,'2023-02-01',1400,1303,'true'),
(13,'L2727',3,2,'2023-04-18',1900,1689,'false'),
(14,'L2729',8,10,'2023-04-25',1900,1747,'true'),
(15,'L2730',3,3,'2024-11-08',1200,1108,'true'),
(16,'L2737',12,6,'2023-05-16',1800,1631,'false'),
(17,'L2738',10,10,'2023-12-15',2200,2008,'true'),
(18,'L2742',12,1,'2024-09-10',2600,2334,'true'),
(19,'L2743',12,1,'2024-03-28',800,774,'false'),
(20,'L2744',14,6,'2024-08-18',1100,990,'true'),
(21,'L2747',9,4,'2024-06-21',2000,1822,'true'),
(22,'L2750',8,10,'2023-05-02',2800,2402,'false'),
(23,'L2752',10,2,'2023-06-18',1600,1491,'false'),
(24,'L2759',2,2,'2024-12-22',500,477,'false');

CREATE TABLE pubs (
  pub_id INTEGER PRIMARY KEY,
  pub_name TEXT,
  town TEXT,
  credit_limit INTEGER
);
INSERT INTO pubs VALUES
(1,'The Red Lion','Malvern',NULL),
(2,'The Kings Arms','Malvern',750),
(3,'Tap Room','Ludlow',NULL),
(4,'The Swan','Ludlow',NULL),
(5,'Masons Arms','Ludlow',4750),
(6,'The Plough','Ledbury',3250),
(7,'Corner House','Ledbury',NULL),
(8,'The Bell','Ledbury',500),
(9,'Drovers Inn','Hereford',1500),
(10,'The Anchor','Malvern',2500),
(11,'Railway Inn','Hereford',4250),
(12,'The Fox','Hereford',500);

CREATE TABLE keg_orders (
  order_id INTEGER PRIMARY KEY,
  pub_id INTEGER REFERENCES pubs(pub_id),
  beer_id INTEGER REFERENCES beers(beer_id),
  kegs INTEGER,
  keg_price INTEGER,
  ordered_at TEXT,
  paid_at TEXT
);
INSERT INTO keg_orders VALUES
(1,10,5,9,95,datetime('now','-62 days'),NULL),
(2,11,13,12,115,datetime('now','-44 days'),datetime('now','-26 days')),
(3,1,10,8,105,datetime('now','-3 days'),NULL),
(4,12,6,10,120,datetime('now','-35 days'),datetime('now','-33 days')),
(5,8,12,4,75,datetime('now','-38 days'),NULL),
(6,2,2,3,135,datetime('now','-50 days'),datetime('now','-35 days')),
(7,11,10,10,125,datetime('now','-39 days'),datetime('now','-21 days')),
(8,7,2,11,160,datetime('now','-18 days'),NULL),
(9,5,4,10,115,datetime('now','-24 days'),datetime('now','-8 days')),
(10,2,2,5,130,datetime('now','-65 days'),datetime('now','-64 days')),
(11,11,13,10,140,datetime('now','-49 days'),datetime('now','-46 days')),
(12,9,3,10,105,datetime('now','-32 days'),datetime('now','-12 days')),
(13,10,4,7,80,datetime('now','-14 days'),NULL),
(14,4,8,7,100,datetime('now','-23 days'),NULL),
(15,12,7,8,105,datetime('now','-53 days'),datetime('now','-35 days')),
(16,12,4,6,130,datetime('now','-7 days'),NULL),
(17,3,1,1,75,datetime('now','-39 days'),datetime('now','-34 days')),
(18,9,8,7,110,datetime('now','-56 days'),datetime('now','-36 days')),
(19,5,12,9,145,datetime('now','-53 days'),datetime('now','-51 days')),
(20,1,5,1,135,datetime('now','-38 days'),NULL),
(21,1,10,2,150,datetime('now'),NULL),
(22,7,5,6,130,datetime('now','-51 days'),NULL),
(23,12,8,1,100,datetime('now','-45 days'),datetime('now','-26 days')),
(24,7,1,2,150,datetime('now','-1 days'),NULL),
(25,3,3,2,90,datetime('now'),NULL);
