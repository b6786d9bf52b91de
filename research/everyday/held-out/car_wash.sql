CREATE TABLE site (
  site_id INTEGER,
  site_nm TEXT,
  region TEXT,
  num_bays INTEGER,
  self_serve_ind TEXT,
  opened_dt TEXT
);
INSERT INTO site VALUES
(1,'Ring Road','central',8,'N','2010-11-13'),
(2,'High Street','north',7,'Y','2013-09-27'),
(3,'Retail Park','central',4,'N','2018-04-09'),
(4,'Airport Road','south',8,'Y','2019-11-07'),
(5,'Dockside','north',4,'Y','2020-10-21'),
(6,'North Bypass','central',3,'N','2016-08-19'),
(7,'Station Yard','north',4,'Y','2011-10-09'),
(8,'Elm Cross','north',5,'Y','2010-04-16'),
(9,'London Road','south',8,'N','2017-05-20'),
(10,'Quarry Hill','north',9,'N','2019-07-24');

CREATE TABLE pkg (
  pkg_id INTEGER,
  pkg_nm TEXT,
  price INTEGER,
  dur_mins INTEGER,
  water_ltr INTEGER
);
INSERT INTO pkg VALUES
(1,'Quick Rinse',83,15,45),
(2,'Basic Wash',70,15,100),
(3,'Deluxe Wash',19,40,160),
(4,'Wax and Shine',44,10,80),
(5,'Interior Clean',20,25,220),
(6,'Full Valet',58,75,200),
(7,'Underbody Wash',35,30,190),
(8,'Ceramic Coat',58,90,185),
(9,'Deluxe Valet',43,60,155),
(10,'Wheel Care',16,90,95);

CREATE TABLE cust (
  cust_no INTEGER,
  cust_nm TEXT,
  veh_type TEXT,
  mbr_tier TEXT,
  loyalty_pts INTEGER,
  ref_by_cust_no INTEGER
);
INSERT INTO cust VALUES
(1,'Pavel Patel','sedan','gold',100,NULL),
(2,'Vera Hughes','van','gold',160,1),
(3,'Ben Okafor','SUV','gold',480,2),
(4,'Elif Zeller','sedan','bronze',100,NULL),
(5,'Cesar Berg','hatchback','gold',170,3),
(6,'Aaron Keane','SUV',NULL,370,NULL),
(7,'Kofi Young','sedan',NULL,740,1),
(8,'Stefan Moreau','pickup','gold',530,4),
(9,'Victor Costa','pickup','gold',750,NULL),
(10,'Sofia Abbott','hatchback','silver',720,1),
(11,'Noor Doyle','SUV',NULL,690,NULL),
(12,'Uma Jovic','pickup','gold',500,4),
(13,'Emil Rossi','hatchback','bronze',100,3),
(14,'Dmitri Archer','van',NULL,820,NULL),
(15,'Maya Lindt','pickup','gold',690,4),
(16,'Hugo Turner','pickup',NULL,390,2);

CREATE TABLE emp (
  emp_no INTEGER,
  emp_nm TEXT,
  site_id INTEGER,
  wage INTEGER,
  part_time_ind TEXT
);
INSERT INTO emp VALUES
(1,'Uma Eriksen',10,17,'N'),
(2,'Rita Lindt',4,20,'N'),
(3,'Lena Fischer',3,15,'Y'),
(4,'Jana Keane',8,12,'Y'),
(5,'Paula Ueda',3,19,'N'),
(6,'Aaron Flores',9,14,'N'),
(7,'Noor Patel',6,22,'Y'),
(8,'Victor Doyle',6,17,'N'),
(9,'Helga Moreau',7,15,'Y'),
(10,'Olga Bishop',9,13,'Y');

CREATE TABLE wash (
  wash_id INTEGER,
  cust_no INTEGER,
  pkg_id INTEGER,
  site_id INTEGER,
  emp_no INTEGER,
  wash_ts TEXT,
  amt_paid INTEGER,
  tip_amt INTEGER,
  rating INTEGER
);
INSERT INTO wash VALUES
(1,16,4,5,4,datetime('now','-55 days'),28,5,2),
(2,6,10,2,3,datetime('now','-12 days'),89,12,5),
(3,2,2,6,6,datetime('now','-9 days'),88,5,NULL),
(4,3,6,1,10,datetime('now','-33 days'),78,5,4),
(5,12,5,5,6,datetime('now','-31 days'),64,1,1),
(6,14,8,3,1,datetime('now','-1 days'),26,9,5),
(7,6,10,5,8,datetime('now','-58 days'),51,7,4),
(8,14,8,7,8,datetime('now','-32 days'),15,3,2),
(9,5,3,6,10,datetime('now','-9 days'),59,1,3),
(10,4,3,8,5,datetime('now','-43 days'),67,2,5),
(11,14,8,6,8,datetime('now','-60 days'),11,8,1),
(12,3,10,8,1,datetime('now','-51 days'),61,11,5),
(13,3,3,2,2,datetime('now','-13 days'),69,4,1),
(14,11,6,5,9,datetime('now','-1 days'),53,2,1),
(15,15,1,4,1,datetime('now','-45 days'),57,0,1),
(16,8,4,3,5,datetime('now','-49 days'),63,8,4),
(17,8,4,5,10,datetime('now','-59 days'),71,4,1),
(18,2,4,9,1,datetime('now','-20 days'),58,11,NULL),
(19,10,6,3,7,datetime('now','-52 days'),27,12,NULL),
(20,14,10,4,6,datetime('now','-30 days'),62,8,2),
(21,5,5,5,1,datetime('now'),33,12,5),
(22,4,9,6,7,datetime('now','-20 days'),22,5,2),
(23,10,4,6,6,datetime('now','-21 days'),44,9,3),
(24,4,4,4,6,datetime('now','-1 days'),44,0,1),
(25,15,2,4,2,datetime('now'),67,10,1);
