CREATE TABLE owners (
  id INTEGER PRIMARY KEY,
  name TEXT,
  email TEXT,
  home_port TEXT,
  born TEXT,
  is_member INTEGER
);
INSERT INTO owners VALUES
(1,'Dora Jovic','dora.jovic@example.com','Kiel','1963-01-10',0),
(2,'Jana Hughes','jana.hughes@example.com','Kiel','1958-12-18',1),
(3,'Greta Holm','greta.holm@example.org','Bergen','1982-01-07',1),
(4,'Noor Young','noor.young@example.com','Kiel','1949-05-04',1),
(5,'Aaron Lindt','aaron.lindt@example.com','Cork','1965-08-11',0),
(6,'Bea Walsh','bea.walsh@example.com','Kiel','1969-02-20',1),
(7,'Hugo Costa','hugo.costa@example.org','Kiel','1995-11-27',0),
(8,'Lucia Eriksen','lucia.eriksen@example.org','Bergen','1980-08-10',1),
(9,'Helga Berg','helga.berg@example.org','Bergen','1981-06-04',1),
(10,'Sofia Flores',NULL,'Bergen','1983-02-22',1),
(11,'Vera Ueda',NULL,'Cork','1998-03-24',0),
(12,'Jonas Patel','jonas.patel@example.com','Brest','1982-02-27',0),
(13,'Carmen Archer','carmen.archer@example.com','Brest','1966-10-27',1),
(14,'Elif Doyle','elif.doyle@example.org','Brest','1970-02-08',1);

CREATE TABLE boats (
  id INTEGER PRIMARY KEY,
  name TEXT,
  owner_id INTEGER REFERENCES owners(id),
  boat_type TEXT,
  length_m REAL,
  year_built INTEGER,
  insurance_expires TEXT
);
INSERT INTO boats VALUES
(1,'Sea Biscuit',3,'motor yacht',13.4,2008,date('now','-4 days')),
(2,'Sea Breeze',6,'motor yacht',5.8,1993,date('now','-11 days')),
(3,'Halcyon',11,'sloop',10,2007,date('now','-79 days')),
(4,'Wind Dancer',12,'dinghy',21.5,2022,date('now','-86 days')),
(5,'Osprey',5,'motor yacht',5.9,2020,NULL),
(6,'Blue Moon',13,'motor yacht',14.2,1995,date('now','+194 days')),
(7,'Second Wind',2,'catamaran',12.4,2000,NULL),
(8,'Kittiwake',3,'ketch',11.2,2022,NULL),
(9,'Serenity',7,'sloop',8.5,2004,NULL),
(10,'Old Salt',11,'catamaran',9.6,2020,date('now','+168 days')),
(11,'Marguerite',7,'catamaran',15.0,2007,NULL),
(12,'Tern',7,'dinghy',15.9,1999,date('now','-68 days')),
(13,'Deep Sea Dream',9,'dinghy',16.4,1987,date('now','+2 days')),
(14,'Puffin',7,'sloop',18.9,2000,date('now','-24 days')),
(15,'Aurora',2,'motor yacht',21.7,1981,date('now','+190 days')),
(16,'Moonraker',5,'sloop',17.8,2007,date('now','+143 days')),
(17,'Pelican',6,'dinghy',7.6,2000,date('now','-50 days')),
(18,'Wanderer',7,'motor yacht',9.1,1996,date('now','+149 days')),
(19,'Calypso',3,'motor yacht',21.9,2000,date('now','+61 days')),
(20,'Fair Isle',4,'sloop',11.5,2019,NULL);

CREATE TABLE berths (
  id INTEGER PRIMARY KEY,
  code TEXT,
  pontoon TEXT,
  max_length_m INTEGER,
  has_power INTEGER,
  nightly_rate INTEGER
);
INSERT INTO berths VALUES
(1,'B-11','North',14,0,27),
(2,'B-15','South',8,0,43),
(3,'B-20','East',12,1,81),
(4,'B-22','East',16,1,40),
(5,'B-26','Visitor',22,0,40),
(6,'B-27','North',13,0,86),
(7,'B-28','North',19,1,80),
(8,'B-30','East',13,0,68),
(9,'B-32','East',21,0,22),
(10,'B-36','North',10,0,51),
(11,'B-40','North',10,0,21),
(12,'B-42','South',10,0,84),
(13,'B-47','North',13,1,61),
(14,'B-51','Visitor',13,0,35);

CREATE TABLE moorings (
  id INTEGER PRIMARY KEY,
  boat_id INTEGER REFERENCES boats(id),
  berth_id INTEGER REFERENCES berths(id),
  arrived_on TEXT,
  departed_on TEXT,
  fee INTEGER
);
INSERT INTO moorings VALUES
(1,3,4,date('now','-82 days'),date('now','-76 days'),360),
(2,2,12,date('now','-35 days'),date('now','-32 days'),80),
(3,8,10,date('now','-52 days'),date('now','-38 days'),80),
(4,10,10,date('now','-79 days'),date('now','-69 days'),270),
(5,16,13,date('now','-23 days'),NULL,180),
(6,9,4,date('now','-28 days'),date('now','-22 days'),540),
(7,5,3,date('now','-85 days'),date('now','-82 days'),490),
(8,9,13,date('now','-79 days'),date('now','-66 days'),190),
(9,5,4,date('now','-67 days'),date('now','-63 days'),830),
(10,11,2,date('now','-13 days'),date('now','-6 days'),440),
(11,5,11,date('now','-15 days'),date('now','-5 days'),400),
(12,3,5,date('now','-15 days'),NULL,430),
(13,17,5,date('now','-61 days'),NULL,670),
(14,15,3,date('now','-81 days'),NULL,470),
(15,9,5,date('now','-46 days'),date('now','-36 days'),240),
(16,3,14,date('now','-65 days'),date('now','-55 days'),240),
(17,6,14,date('now','-25 days'),date('now','-16 days'),140),
(18,3,6,date('now','-38 days'),date('now','-26 days'),370),
(19,18,14,date('now','-11 days'),date('now','-10 days'),340),
(20,13,5,date('now'),NULL,710),
(21,17,9,date('now','-62 days'),date('now','-52 days'),230),
(22,18,2,date('now','-20 days'),NULL,490),
(23,5,5,date('now','-1 days'),NULL,410),
(24,11,5,date('now'),NULL,390);

CREATE TABLE fuel_sales (
  id INTEGER PRIMARY KEY,
  boat_id INTEGER REFERENCES boats(id),
  fuel TEXT,
  litres INTEGER,
  price_per_litre REAL,
  sold_on TEXT
);
INSERT INTO fuel_sales VALUES
(1,20,'diesel',289,1.98,'2024-09-01'),
(2,19,'diesel',252,1.74,'2024-03-01'),
(3,19,'diesel',100,1.9,'2024-08-27'),
(4,8,'diesel',282,1.43,'2024-09-15'),
(5,11,'petrol',171,1.68,'2023-04-13'),
(6,2,'petrol',292,1.72,'2023-10-18'),
(7,18,'diesel',292,1.89,'2023-05-18'),
(8,16,'diesel',48,1.6,'2023-05-01'),
(9,10,'petrol',197,1.65,'2023-08-27'),
(10,13,'diesel',54,1.93,'2022-02-25'),
(11,17,'petrol',195,1.89,'2024-01-11'),
(12,5,'diesel',177,1.76,'2022-03-18'),
(13,16,'diesel',36,1.91,'2024-08-14'),
(14,3,'diesel',35,2.04,'2022-03-14'),
(15,5,'petrol',124,1.85,'2022-08-16'),
(16,14,'diesel',201,1.65,'2023-12-15'),
(17,7,'diesel',21,1.49,'2024-01-01'),
(18,7,'diesel',282,1.86,'2024-06-13'),
(19,12,'petrol',57,1.52,'2023-04-20'),
(20,4,'diesel',146,2.04,'2022-03-27'),
(21,19,'petrol',155,1.6,'2023-02-13'),
(22,9,'petrol',115,1.54,'2023-11-12');
