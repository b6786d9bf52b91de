CREATE TABLE garages (
  id INTEGER PRIMARY KEY,
  name TEXT,
  district TEXT,
  capacity INTEGER,
  ev_spaces INTEGER,
  hourly_rate REAL,
  open_24h INTEGER
);
INSERT INTO garages VALUES
(1,'Market Street','Docklands',500,23,4,1),
(2,'Central Station','Northside',560,29,5,0),
(3,'Riverside','Westend',860,17,3.5,0),
(4,'Airport East','Westend',760,26,3.5,0),
(5,'Old Town','Westend',140,16,1.5,0),
(6,'Hospital','Downtown',500,24,3,1),
(7,'Stadium','Westend',400,13,5,1),
(8,'Harbour Gate','Docklands',500,14,3,0),
(9,'University','Northside',500,19,2,1),
(10,'Mill Lane','Docklands',450,17,3,0);

CREATE TABLE drivers (
  id INTEGER PRIMARY KEY,
  full_name TEXT,
  email TEXT,
  created_at DATE
);
INSERT INTO drivers VALUES
(1,'Mateo Costa','mateo.costa@example.com','2024-09-07'),
(2,'Olga Eriksen',NULL,'2022-06-16'),
(3,'Omar Haddad',NULL,'2023-09-19'),
(4,'Elif Olsen','elif.olsen@example.org','2020-11-28'),
(5,'Stefan Rossi','stefan.rossi@example.com','2023-04-25'),
(6,'Ivan Vance','ivan.vance@example.org','2024-10-02'),
(7,'Jana Ibarra','jana.ibarra@example.org','2021-10-14'),
(8,'Helga Ueda','helga.ueda@example.com','2020-10-21'),
(9,'Maya Grant',NULL,'2020-08-14'),
(10,'Uma Patel','uma.patel@example.com','2022-06-19'),
(11,'Sofia Archer',NULL,'2022-08-28'),
(12,'Felix Doyle','felix.doyle@example.org','2023-02-08'),
(13,'Theo Zeller','theo.zeller@example.com','2020-11-05'),
(14,'Hugo Flores',NULL,'2020-08-08');

CREATE TABLE vehicles (
  id INTEGER PRIMARY KEY,
  plate TEXT,
  driver_id INTEGER,
  make TEXT,
  color TEXT,
  is_electric INTEGER
);
INSERT INTO vehicles VALUES
(1,'KX21 ABD',1,'Volvo','blue',1),
(2,'KX19 TRE',13,'Kia','blue',0),
(3,'LM70 PQA',8,'Toyota','blue',0),
(4,'BD18 KXS',4,'Volvo','blue',1),
(5,'YT22 HNB',12,'Kia','silver',0),
(6,'LM68 WOP',7,'Toyota','silver',1),
(7,'RA23 CCD',5,'Toyota','silver',1),
(8,'GF17 UIO',9,'Ford','red',1),
(9,'KX72 MNE',2,'Toyota','silver',0),
(10,'PO20 LKJ',5,'Toyota','black',0),
(11,'WE15 ZZA',3,'Ford','black',1),
(12,'HJ71 RTY',6,'Ford','silver',0),
(13,'SN69 DFG',3,'Volvo','red',1),
(14,'BD24 VBN',7,'Toyota','black',0),
(15,'CE16 QWS',1,'Tesla','red',0),
(16,'YT66 JKL',13,'Ford','silver',1),
(17,'MA73 EDC',11,'Volvo','red',0),
(18,'NU14 OLP',11,'Volvo','blue',0);

CREATE TABLE permits (
  id INTEGER PRIMARY KEY,
  permit_no TEXT,
  vehicle_id INTEGER,
  garage_id INTEGER,
  monthly_fee INTEGER,
  expires_on DATE,
  auto_renew INTEGER
);
INSERT INTO permits VALUES
(1,'P-12',4,3,120,date('now','+7 days'),1),
(2,'P-13',16,4,90,date('now','+58 days'),1),
(3,'P-14',6,2,115,date('now','+33 days'),1),
(4,'P-17',11,1,155,date('now','+18 days'),1),
(5,'P-18',11,4,205,date('now','+32 days'),1),
(6,'P-21',7,7,240,date('now','+65 days'),1),
(7,'P-28',4,10,125,date('now','-24 days'),0),
(8,'P-32',9,2,185,date('now','+1 days'),0),
(9,'P-36',9,5,110,date('now','-16 days'),1),
(10,'P-37',2,8,130,date('now','+67 days'),1),
(11,'P-42',4,10,95,date('now','-12 days'),1),
(12,'P-43',10,5,175,date('now','-8 days'),0),
(13,'P-45',12,9,105,date('now','-37 days'),1),
(14,'P-48',8,2,155,date('now','+39 days'),0),
(15,'P-49',1,6,115,date('now','+62 days'),0);

CREATE TABLE parking_sessions (
  id INTEGER PRIMARY KEY,
  vehicle_id INTEGER,
  garage_id INTEGER,
  entered_at DATETIME,
  minutes INTEGER,
  amount REAL,
  payment_method TEXT
);
INSERT INTO parking_sessions VALUES
(1,4,3,datetime('now','-6 days'),310,21.79,'cash'),
(2,12,8,datetime('now','-42 days'),95,4.5,NULL),
(3,5,3,datetime('now','-4 days'),75,3.84,'card'),
(4,7,5,datetime('now','-20 days'),260,11.33,'app'),
(5,7,6,datetime('now','-4 days'),400,18.52,NULL),
(6,16,6,datetime('now','-11 days'),225,8.13,'card'),
(7,3,4,datetime('now','-22 days'),290,19.25,'card'),
(8,10,1,datetime('now','-23 days'),405,15.65,'cash'),
(9,9,5,datetime('now','-27 days'),165,9.51,'card'),
(10,12,7,datetime('now','-29 days'),205,11.7,'app'),
(11,4,4,datetime('now','-35 days'),190,10.21,'cash'),
(12,4,5,datetime('now','-29 days'),315,10.57,NULL),
(13,6,1,datetime('now','-11 days'),180,9.89,'cash'),
(14,3,4,datetime('now','-19 days'),180,10.77,NULL),
(15,8,10,datetime('now','-9 days'),355,24.16,'card'),
(16,9,5,datetime('now','-34 days'),85,5.3,'card'),
(17,5,10,datetime('now','-41 days'),325,18.62,'card'),
(18,2,5,datetime('now','-18 days'),230,16.71,'card'),
(19,5,3,datetime('now','-44 days'),570,21.18,'app'),
(20,17,1,datetime('now','-42 days'),45,2.5,NULL),
(21,9,5,datetime('now'),585,37.39,'cash'),
(22,16,5,datetime('now','-25 days'),35,2.58,NULL),
(23,13,6,datetime('now','-21 days'),590,28.59,'app'),
(24,13,4,datetime('now','-1 days'),180,11.75,'cash'),
(25,13,4,datetime('now'),210,14.66,NULL);
