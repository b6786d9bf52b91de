CREATE TABLE customers (
  cust_id INTEGER PRIMARY KEY,
  cust_name TEXT,
  phone TEXT,
  lead_source TEXT,
  is_business INTEGER
);
INSERT INTO customers VALUES
(1,'Carmen Silva','602-555-0142','flyer',1),
(2,'Oscar Ibarra',NULL,'web',1),
(3,'Dana Whitlock','512-555-0135','web',0),
(4,'Rita Novak',NULL,'flyer',1),
(5,'Gavin Flores','303-555-0143','web',1),
(6,'Rafael Patel',NULL,'repeat',1),
(7,'Aaron Hughes','303-555-0134','referral',1),
(8,'Dmitri Young','512-555-0113','flyer',1),
(9,'Kira Lindt',NULL,'flyer',0),
(10,'Paula Walsh',NULL,'web',1),
(11,'Helga Abbott','720-555-0127','flyer',0),
(12,'Felix Eriksen','303-555-0151','flyer',1),
(13,'Sofia Vance','602-555-0145','repeat',0),
(14,'Bea Jovic','720-555-0199','repeat',1),
(15,'Jonas Rossi','303-555-0159','web',0);

CREATE TABLE cities (
  city_id INTEGER PRIMARY KEY,
  city_name TEXT,
  state TEXT
);
INSERT INTO cities VALUES
(1,'Denver','CO'),
(2,'Boulder','CO'),
(3,'Austin','TX'),
(4,'Dallas','TX'),
(5,'Phoenix','AZ'),
(6,'Tucson','AZ'),
(7,'Omaha','NE'),
(8,'Tulsa','OK'),
(9,'Reno','NV'),
(10,'Boise','ID');

CREATE TABLE trucks (
  truck_id INTEGER PRIMARY KEY,
  unit_no TEXT,
  make TEXT,
  cap_cuft INTEGER,
  odometer INTEGER,
  next_service_dt DATE
);
INSERT INTO trucks VALUES
(1,'T-14','Hino',1350,222000,date('now','-9 days')),
(2,'T-15','Ford',1600,201000,date('now','+20 days')),
(3,'T-16','Freightliner',1550,24000,date('now','+47 days')),
(4,'T-17','Ford',1450,134000,date('now','+58 days')),
(5,'T-20','Isuzu',1650,167000,date('now','+4 days')),
(6,'T-22','Isuzu',1300,44000,date('now','+15 days')),
(7,'T-27','Isuzu',1600,74000,date('now','-8 days')),
(8,'T-29','Hino',1150,105000,date('now','+6 days')),
(9,'T-32','Isuzu',1800,50000,date('now','+36 days')),
(10,'T-35','Hino',1650,198000,date('now','+26 days'));

CREATE TABLE crew (
  emp_id INTEGER PRIMARY KEY,
  emp_name TEXT,
  role TEXT,
  hourly_wage INTEGER,
  boss_id INTEGER
);
INSERT INTO crew VALUES
(1,'Gavin Abbott','driver',29,NULL),
(2,'Theo Vance','loader',18,1),
(3,'Carl Jensen','loader',17,2),
(4,'Emil Zeller','loader',18,3),
(5,'Felix Doyle','packer',28,1),
(6,'Rosa Vega','loader',20,3),
(7,'Rafael Walsh','driver',20,3),
(8,'Dora Olsen','driver',24,NULL),
(9,'Rita Hughes','driver',21,3),
(10,'Jonas Berg','driver',25,1),
(11,'Noor Jovic','loader',18,1),
(12,'Nils Flores','loader',33,3);

CREATE TABLE moves (
  move_id INTEGER PRIMARY KEY,
  job_no TEXT,
  cust_id INTEGER,
  from_city_id INTEGER,
  to_city_id INTEGER,
  truck_id INTEGER,
  lead_emp_id INTEGER,
  move_dt DATE,
  miles INTEGER,
  quote_amt INTEGER,
  final_amt INTEGER,
  status TEXT
);
INSERT INTO moves VALUES
(1,'MV3586',13,6,7,10,1,'2023-05-09',500,5800,6100,'refunded'),
(2,'MV3587',6,10,1,10,8,'2024-04-19',190,3000,3712,'completed'),
(3,'MV3588',3,10,6,2,3,'2024-09-14',630,4950,4432,'completed'),
(4,'MV3591',14,6,3,6,8,'2024-03-13',800,5450,5809,'completed'),
(5,'MV3592',14,10,1,9,11,'2023-11-06',860,3500,3998,'completed'),
(6,'MV3594',11,3,1,7,4,'2024-12-23',930,5250,6134,'completed'),
(7,'MV3596',3,9,1,4,5,'2023-10-12',420,1000,1260,'completed'),
(8,'MV3600',1,3,5,1,11,'2023-12-14',120,5400,6449,'completed'),
(9,'MV3601',10,10,3,4,1,'2023-06-07',780,2400,2379,'completed'),
(10,'MV3609',11,5,8,4,10,'2024-10-26',610,3600,4610,'refunded'),
(11,'MV3613',10,3,6,9,6,'2023-02-26',820,2850,3038,'refunded'),
(12,'MV3615',4,1,5,7,10,'2023-07-01',810,4750,4475,'completed'),
(13,'MV3617',8,5,10,4,10,'2024-06-24',430,3350,2987,'disputed'),
(14,'MV3621',5,10,9,1,1,'2023-01-20',820,3100,3586,'disputed'),
(15,'MV3626',12,1,6,3,1,'2024-09-24',880,700,846,'completed'),
(16,'MV3631',8,9,8,1,7,'2024-03-24',300,950,846,'disputed'),
(17,'MV3632',6,4,7,2,1,'2023-01-31',300,2350,2347,'completed'),
(18,'MV3633',2,8,9,2,2,'2023-10-25',500,4700,4595,'disputed'),
(19,'MV3634',13,6,7,7,11,'2024-02-14',390,1150,1468,'completed'),
(20,'MV3641',13,4,3,4,4,'2023-03-06',980,3500,4228,'disputed'),
(21,'MV3642',15,5,4,1,11,'2024-11-28',710,750,900,'completed'),
(22,'MV3643',3,2,1,4,6,'2023-02-16',750,5200,4872,'completed'),
(23,'MV3649',6,5,1,6,8,'2023-08-05',950,2350,2303,'completed'),
(24,'MV3650',2,3,9,9,11,'2023-04-10',90,3350,3774,'disputed'),
(25,'MV3657',1,10,8,10,10,'2024-06-07',500,3300,2887,'completed');

CREATE TABLE claims (
  claim_id INTEGER PRIMARY KEY,
  move_id INTEGER,
  item TEXT,
  claim_amt INTEGER,
  settled_dt DATE
);
INSERT INTO claims VALUES
(1,17,'sofa',500,'2025-08-23'),
(2,10,'table',700,'2025-06-23'),
(3,4,'sofa',500,'2025-07-10'),
(4,13,'mirror',350,'2025-01-17'),
(5,22,'television',1475,'2025-11-29'),
(6,19,'table',200,'2025-04-09'),
(7,5,'television',1200,'2025-02-20'),
(8,6,'piano',675,'2025-09-17'),
(9,17,'sofa',1250,NULL),
(10,17,'piano',175,NULL),
(11,17,'piano',375,NULL),
(12,4,'mirror',1075,'2025-04-01');
