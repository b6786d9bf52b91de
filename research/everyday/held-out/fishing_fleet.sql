CREATE TABLE Port (
  Port_ID INTEGER PRIMARY KEY,
  Port_Name TEXT,
  Country TEXT,
  Has_Ice_Plant TEXT
);
INSERT INTO Port VALUES
(1,'Peterhead','Scotland','T'),
(2,'Fraserburgh','Scotland','F'),
(3,'Lerwick','Scotland','F'),
(4,'Killybegs','Ireland','F'),
(5,'Castletownbere','Ireland','T'),
(6,'Hirtshals','Denmark','T'),
(7,'Skagen','Denmark','T'),
(8,'Alesund','Norway','T'),
(9,'Tromso','Norway','T'),
(10,'Vigo','Spain','T');

CREATE TABLE Vessel (
  Vessel_ID INTEGER PRIMARY KEY,
  Vessel_Name TEXT,
  Gear TEXT,
  Tonnage INTEGER,
  Built_Year INTEGER,
  Skipper TEXT,
  Home_Port_ID INTEGER REFERENCES Port(Port_ID),
  Licence_Expiry TEXT
);
INSERT INTO Vessel VALUES
(1,'Northern Star','pots',770,1995,'Gavin Flores',10,date('now','-31 days')),
(2,'Ocean Harvest','purse seine',430,1986,'Bilal Silva',8,date('now','+190 days')),
(3,'Resolute','pots',270,2005,'Ewan Baird',1,date('now','+46 days')),
(4,'Morning Star','trawl',750,2020,'Elif Moreau',8,date('now','+137 days')),
(5,'Guiding Light','pots',820,2010,'Carmen Berg',6,date('now','+88 days')),
(6,'Boy Andrew','purse seine',250,2010,'Cesar Vance',4,date('now','-38 days')),
(7,'Star of Hope','trawl',300,1993,'Sofia Jovic',6,date('now','-28 days')),
(8,'Fruitful Bough','longline',210,1988,'Uma Ueda',9,date('now','-48 days')),
(9,'Atlantic Dawn','pots',450,2019,'Aaron Grant',6,date('now','-24 days')),
(10,'Silver Crest','trawl',580,2005,'Gwen Eriksen',5,date('now','+6 days')),
(11,'Endeavour','longline',190,2020,'Vera Rossi',3,date('now','+7 days')),
(12,'Good Intent','longline',290,2019,'Olga Doyle',5,date('now','-29 days')),
(13,'Radiant Way','trawl',370,1987,'Hugo Patel',5,date('now','-54 days'));

CREATE TABLE Trip (
  Trip_ID INTEGER PRIMARY KEY,
  Trip_Code TEXT,
  Vessel_ID INTEGER REFERENCES Vessel(Vessel_ID),
  Departure_Port_ID INTEGER REFERENCES Port(Port_ID),
  Landing_Port_ID INTEGER REFERENCES Port(Port_ID),
  Sailed_Date TEXT,
  Return_Date TEXT,
  Crew_Size INTEGER,
  Fuel_Litres INTEGER
);
INSERT INTO Trip VALUES
(1,'TR6600',13,10,4,'2024-02-28','2024-03-03',9,4200),
(2,'TR6601',12,7,1,'2024-10-31','2024-11-18',13,9900),
(3,'TR6610',10,8,9,'2023-04-20','2023-04-25',12,5500),
(4,'TR6611',2,10,1,'2024-11-02','2024-11-13',5,7500),
(5,'TR6613',1,10,10,'2024-04-22','2024-05-03',13,12700),
(6,'TR6617',2,9,2,'2023-08-12','2023-08-26',3,6300),
(7,'TR6619',8,8,4,'2024-03-25','2024-04-04',4,4000),
(8,'TR6622',2,1,10,'2024-01-05','2024-01-13',4,7700),
(9,'TR6625',4,5,1,'2024-10-14','2024-10-25',3,4400),
(10,'TR6627',9,2,8,'2023-08-12','2023-08-15',9,13400),
(11,'TR6628',5,6,3,'2024-03-26','2024-04-06',10,3400),
(12,'TR6630',11,9,9,'2023-05-28','2023-06-10',6,14000),
(13,'TR6632',10,2,3,'2023-06-10','2023-06-19',14,1700),
(14,'TR6634',4,7,6,'2024-10-26','2024-11-09',7,13800),
(15,'TR6640',4,9,1,'2024-04-13','2024-04-17',6,13800),
(16,'TR6642',12,4,4,'2024-02-25','2024-03-09',6,12000),
(17,'TR6643',10,8,8,'2024-08-26',NULL,14,800),
(18,'TR6646',8,6,8,'2024-10-10','2024-10-23',14,4300),
(19,'TR6649',13,6,3,'2023-09-26',NULL,3,6000),
(20,'TR6652',12,4,6,'2024-06-02',NULL,13,6000),
(21,'TR6654',13,4,2,'2024-10-13','2024-10-31',6,11700),
(22,'TR6656',3,2,7,'2024-07-16','2024-08-02',12,2400);

CREATE TABLE Species (
  Species_ID INTEGER PRIMARY KEY,
  Common_Name TEXT,
  Category TEXT,
  Quota_Kg INTEGER
);
INSERT INTO Species VALUES
(1,'cod','whitefish',35000),
(2,'haddock','whitefish',57000),
(3,'mackerel','pelagic',39000),
(4,'herring','pelagic',6000),
(5,'hake','whitefish',9000),
(6,'monkfish','whitefish',NULL),
(7,'brown crab','shellfish',12000),
(8,'langoustine','shellfish',20000),
(9,'saithe','whitefish',8000),
(10,'plaice','flatfish',17000);

CREATE TABLE Catch (
  Catch_ID INTEGER PRIMARY KEY,
  Trip_ID INTEGER REFERENCES Trip(Trip_ID),
  Species_ID INTEGER REFERENCES Species(Species_ID),
  Weight_Kg INTEGER,
  Discard_Kg INTEGER,
  Price_Per_Kg REAL
);
INSERT INTO Catch VALUES
(1,13,7,8150,687,5.54),
(2,11,3,1350,173,1.46),
(3,3,3,4100,274,2.45),
(4,10,8,5650,750,6.65),
(5,20,5,900,48,1.13),
(6,21,1,3900,184,1.3),
(7,16,7,800,111,1.79),
(8,7,1,7650,830,5.44),
(9,11,2,1050,156,3.83),
(10,22,7,1400,18,1.82),
(11,17,4,1200,107,1.37),
(12,3,4,550,61,6.62),
(13,19,5,650,37,6.93),
(14,1,3,650,54,6.35),
(15,18,9,7450,154,1.1),
(16,14,4,7700,1120,6.79),
(17,2,8,3950,339,5.07),
(18,13,1,7800,279,6.86),
(19,9,1,7200,265,4.52),
(20,15,9,3000,376,2.45),
(21,5,6,8550,993,6.61),
(22,5,9,5150,630,5.26),
(23,3,3,2050,210,3.11),
(24,6,10,8000,1075,4.92),
(25,21,3,4800,301,3.01);
