CREATE TABLE accounts (
  acct_id INTEGER PRIMARY KEY,
  acct_name TEXT,
  segment TEXT,
  tax_exempt INTEGER,
  bal_due INTEGER,
  contact_email TEXT,
  sales_rep TEXT
);
INSERT INTO accounts VALUES
(1,'Acme Realty','business',0,1350,NULL,'Boris'),
(2,'Bloom Florists','business',1,1050,'bloom.florists@example.org','Boris'),
(3,'City Library','public',1,175,'city.library@example.com','Anita'),
(4,'Dune Surf Co','business',1,1625,NULL,'Anita'),
(5,'Elm Street School','education',0,1075,NULL,'Anita'),
(6,'Forge Gym','business',0,2075,NULL,'Dev'),
(7,'Grove Realty','business',0,2500,'grove.realty@example.org','Chloe'),
(8,'Hilltop School','education',0,1900,'hilltop.school@example.org','Anita'),
(9,'Iris Optics','business',0,425,'iris.optics@example.com','Boris'),
(10,'Juno Cafe','business',0,525,'juno.cafe@example.org','Chloe'),
(11,'Kite Legal','business',1,2200,'kite.legal@example.com','Anita'),
(12,'Lumen Church','nonprofit',0,975,'lumen.church@example.com','Dev'),
(13,'Metro Dance School','education',0,1250,'metro.dance.school@example.com','Boris');

CREATE TABLE paper_stock (
  stock_id INTEGER PRIMARY KEY,
  stock_name TEXT,
  gsm INTEGER,
  finish TEXT,
  sheets_on_hand INTEGER,
  reorder_lvl INTEGER,
  cost_per_sheet REAL
);
INSERT INTO paper_stock VALUES
(1,'Office White',80,'uncoated',4700,2500,0.29),
(2,'Silk 150',150,'silk',3700,4000,0.45),
(3,'Gloss 170',170,'gloss',6800,1500,0.45),
(4,'Kraft Brown',120,'uncoated',1400,1000,0.13),
(5,'Linen Ivory',110,'textured',7700,2000,0.37),
(6,'Card Heavy',350,'matte',4400,1500,0.41),
(7,'Recycled Natural',100,'uncoated',1300,2500,0.15),
(8,'Poster Satin',200,'silk',4000,3500,0.05),
(9,'Gloss 250',250,'gloss',1200,1000,0.47),
(10,'Laid Cream',130,'textured',5900,2500,0.51),
(11,'Bond Light',70,'matte',6000,2000,0.14);

CREATE TABLE presses (
  press_id INTEGER PRIMARY KEY,
  press_name TEXT,
  tech TEXT,
  pages_per_hr INTEGER,
  installed_yr INTEGER
);
INSERT INTO presses VALUES
(1,'Big Blue','inkjet',7500,2004),
(2,'Indigo One','inkjet',3500,2013),
(3,'Indigo Two','offset',6500,2006),
(4,'Speedy','inkjet',12500,2018),
(5,'Old Faithful','inkjet',3500,2021),
(6,'Wide Boy','offset',10000,2008),
(7,'Riso Red','digital',9500,2012),
(8,'Platen','inkjet',6000,2022),
(9,'Nova','offset',3000,2016),
(10,'Titan','digital',6500,2012);

CREATE TABLE print_jobs (
  job_id INTEGER PRIMARY KEY,
  ticket_no TEXT,
  acct_id INTEGER,
  stock_id INTEGER,
  press_id INTEGER,
  product TEXT,
  qty INTEGER,
  total_amt INTEGER,
  is_color INTEGER,
  is_duplex INTEGER,
  created_at TEXT,
  proof_approved_at TEXT
);
INSERT INTO print_jobs VALUES
(1,'J1795',4,7,4,'banners',1450,1780,1,0,datetime('now','-164 days'),NULL),
(2,'J1802',5,6,8,'flyers',650,1370,0,0,datetime('now','-241 days'),datetime('now','-238 days')),
(3,'J1805',12,11,10,'business cards',4800,270,1,1,datetime('now','-310 days'),datetime('now','-306 days')),
(4,'J1808',4,5,3,'posters',3600,310,0,1,datetime('now','-316 days'),datetime('now','-312 days')),
(5,'J1817',5,3,9,'booklets',2250,500,0,0,datetime('now','-237 days'),NULL),
(6,'J1820',1,7,1,'banners',3050,1600,0,1,datetime('now','-168 days'),datetime('now','-166 days')),
(7,'J1821',11,11,2,'posters',3400,500,1,0,datetime('now','-217 days'),datetime('now','-214 days')),
(8,'J1822',5,9,9,'banners',4100,650,0,1,datetime('now','-127 days'),datetime('now','-122 days')),
(9,'J1825',10,6,8,'posters',3100,1560,1,0,datetime('now','-132 days'),NULL),
(10,'J1826',3,5,1,'business cards',1300,1300,1,0,datetime('now','-207 days'),NULL),
(11,'J1827',9,6,9,'flyers',1650,660,1,0,datetime('now','-185 days'),datetime('now','-184 days')),
(12,'J1831',9,2,3,'posters',3550,1740,0,0,datetime('now','-336 days'),datetime('now','-331 days')),
(13,'J1838',11,1,4,'business cards',3450,380,0,1,datetime('now','-60 days'),NULL),
(14,'J1840',5,4,8,'posters',2300,1340,1,1,datetime('now','-347 days'),datetime('now','-343 days')),
(15,'J1841',6,9,1,'posters',2350,1380,0,1,datetime('now','-226 days'),NULL),
(16,'J1843',10,10,5,'banners',3900,1380,0,0,datetime('now','-238 days'),NULL),
(17,'J1847',8,5,9,'business cards',3300,1440,1,0,datetime('now','-96 days'),datetime('now','-92 days')),
(18,'J1850',13,6,9,'flyers',2450,520,1,0,datetime('now','-310 days'),datetime('now','-307 days')),
(19,'J1854',6,3,9,'banners',1400,1720,1,0,datetime('now','-79 days'),datetime('now','-74 days')),
(20,'J1856',3,7,2,'banners',3400,150,1,0,datetime('now','-366 days'),datetime('now','-363 days')),
(21,'J1857',5,1,10,'booklets',1850,780,0,0,datetime('now'),NULL),
(22,'J1860',6,8,3,'flyers',4700,1150,1,1,datetime('now','-190 days'),datetime('now','-189 days')),
(23,'J1861',4,6,8,'flyers',1550,1440,0,1,datetime('now','-147 days'),datetime('now','-143 days')),
(24,'J1863',10,8,5,'booklets',4350,1070,1,1,datetime('now','-1 days'),NULL),
(25,'J1867',1,2,8,'banners',4050,1760,1,1,datetime('now'),NULL);
