CREATE TABLE campsites (
  id INTEGER PRIMARY KEY,
  site_code TEXT,
  loop_name TEXT,
  site_type TEXT,
  max_people INTEGER,
  price_per_night INTEGER,
  has_hookup BOOLEAN,
  pets_allowed BOOLEAN
);
INSERT INTO campsites VALUES
(1,'S12','Pine Ridge','cabin',9,36,1,1),
(2,'S16','Creek','cabin',8,132,1,0),
(3,'S18','Creek','yurt',9,29,1,0),
(4,'S20','Lakeside','tent',6,99,0,0),
(5,'S21','Pine Ridge','RV',3,32,1,1),
(6,'S23','Lakeside','yurt',3,66,0,0),
(7,'S24','Lakeside','RV',6,127,0,1),
(8,'S27','Creek','cabin',9,125,1,1),
(9,'S34','Creek','cabin',2,65,0,0),
(10,'S42','Pine Ridge','RV',9,121,1,1),
(11,'S43','Creek','yurt',3,54,1,0),
(12,'S46','Lakeside','yurt',3,124,1,1),
(13,'S49','Meadow','RV',2,51,0,1),
(14,'S52','Pine Ridge','cabin',7,51,0,0),
(15,'S54','Creek','RV',7,80,1,0),
(16,'S56','Creek','RV',4,24,1,0);

CREATE TABLE guests (
  id INTEGER PRIMARY KEY,
  first_name TEXT,
  last_name TEXT,
  home_state TEXT,
  phone TEXT,
  signed_up_on DATE
);
INSERT INTO guests VALUES
(1,'Noor','Costa','Montana',NULL,'2022-06-22'),
(2,'Gwen','Flores','Idaho',NULL,'2024-10-19'),
(3,'Tara','McBride','Utah',NULL,'2023-05-19'),
(4,'Kofi','Hughes','Utah','512-555-0196','2021-11-05'),
(5,'Helga','Moreau','Oregon','303-555-0147','2024-12-21'),
(6,'Aaron','McAllister','Nevada','303-555-0132','2023-02-03'),
(7,'Dora','Ueda','Oregon','303-555-0100','2024-01-18'),
(8,'Mateo','Patel','Montana','602-555-0147','2022-07-26'),
(9,'Dmitri','Tomczak','Idaho','303-555-0191','2024-11-04'),
(10,'Kira','Eriksen','Oregon','720-555-0180','2023-05-17'),
(11,'Vera','Bishop','Idaho','602-555-0144','2021-04-18'),
(12,'Maya','Ibarra','Oregon','720-555-0136','2023-11-10'),
(13,'Theo','Rossi','Montana','512-555-0189','2022-10-11'),
(14,'Bea','Lindt','Nevada','720-555-0159','2023-04-16'),
(15,'Stefan','Jovic','Montana',NULL,'2021-12-03'),
(16,'Cesar','Vance','Montana',NULL,'2022-04-20');

CREATE TABLE reservations (
  id INTEGER PRIMARY KEY,
  confirmation_code TEXT,
  guest_id INTEGER REFERENCES guests(id),
  campsite_id INTEGER REFERENCES campsites(id),
  check_in DATE,
  check_out DATE,
  adults INTEGER,
  children INTEGER,
  total INTEGER,
  status TEXT
);
INSERT INTO reservations VALUES
(1,'CG5677',3,4,date('now','-39 days'),date('now','-30 days'),2,1,55,'confirmed'),
(2,'CG5678',9,2,date('now','+17 days'),date('now','+20 days'),2,3,180,'pending'),
(3,'CG5679',11,8,date('now','+21 days'),date('now','+29 days'),4,1,385,'confirmed'),
(4,'CG5682',8,4,date('now','-29 days'),date('now','-21 days'),2,1,490,'confirmed'),
(5,'CG5684',3,15,date('now','-21 days'),date('now','-12 days'),4,2,55,'pending'),
(6,'CG5685',15,11,date('now','-26 days'),date('now','-17 days'),2,2,445,'confirmed'),
(7,'CG5694',13,16,date('now','+26 days'),date('now','+33 days'),3,4,730,'confirmed'),
(8,'CG5695',6,12,date('now','-18 days'),date('now','-11 days'),4,4,520,'pending'),
(9,'CG5700',5,2,date('now','+10 days'),date('now','+13 days'),4,2,70,'pending'),
(10,'CG5702',5,11,date('now','-42 days'),date('now','-38 days'),1,0,665,'confirmed'),
(11,'CG5703',10,8,date('now','-40 days'),date('now','-37 days'),4,1,530,'pending'),
(12,'CG5705',13,1,date('now','+20 days'),date('now','+24 days'),2,4,185,'confirmed'),
(13,'CG5707',4,13,date('now','-7 days'),date('now','-6 days'),1,3,495,'cancelled'),
(14,'CG5710',1,15,date('now','+9 days'),date('now','+13 days'),1,3,375,'confirmed'),
(15,'CG5711',15,12,date('now','+5 days'),date('now','+10 days'),1,1,545,'confirmed'),
(16,'CG5718',2,1,date('now','-3 days'),date('now','+5 days'),3,0,625,'confirmed'),
(17,'CG5721',2,5,date('now','+6 days'),date('now','+12 days'),2,3,640,'pending'),
(18,'CG5723',1,8,date('now','-9 days'),date('now','-7 days'),2,0,775,'pending'),
(19,'CG5728',11,8,date('now','-2 days'),date('now','-1 days'),1,4,295,'confirmed'),
(20,'CG5730',2,6,date('now','+7 days'),date('now','+12 days'),1,0,435,'confirmed'),
(21,'CG5734',10,9,date('now'),date('now','+6 days'),3,1,545,'confirmed'),
(22,'CG5735',8,6,date('now','-21 days'),date('now','-14 days'),3,0,445,'pending'),
(23,'CG5737',3,10,date('now','-43 days'),date('now','-41 days'),3,4,495,'confirmed'),
(24,'CG5740',16,1,date('now','-1 days'),date('now'),3,4,750,'pending'),
(25,'CG5746',12,7,date('now'),date('now','+4 days'),1,2,405,'confirmed');

CREATE TABLE rangers (
  id INTEGER PRIMARY KEY,
  name TEXT,
  years_of_service INTEGER,
  first_aid_certified BOOLEAN,
  supervisor_id INTEGER REFERENCES rangers(id)
);
INSERT INTO rangers VALUES
(1,'Lars Hughes',15,0,NULL),
(2,'Jonas Abbott',15,1,NULL),
(3,'Walt Harmon',11,1,1),
(4,'Olga Olsen',18,1,3),
(5,'Jana Rossi',30,0,1),
(6,'June Ellis',12,0,NULL),
(7,'Stefan Bishop',15,0,3),
(8,'Aaron Ibarra',15,0,4),
(9,'Alice Zeller',1,0,NULL),
(10,'Gavin Ueda',17,0,2);

CREATE TABLE work_orders (
  id INTEGER PRIMARY KEY,
  campsite_id INTEGER REFERENCES campsites(id),
  reported_by INTEGER REFERENCES rangers(id),
  assigned_to INTEGER REFERENCES rangers(id),
  subject TEXT,
  cost INTEGER,
  opened_on DATE,
  closed_on DATE
);
INSERT INTO work_orders VALUES
(1,12,9,10,'Leaking tap',20,date('now','-9 days'),date('now')),
(2,3,2,10,'Fallen branch',485,date('now','-33 days'),date('now','-26 days')),
(3,13,9,2,'Broken table',505,date('now','-23 days'),NULL),
(4,14,8,7,'Wasp nest',35,date('now','-66 days'),NULL),
(5,13,1,3,'Roof leak',565,date('now','-18 days'),date('now','-13 days')),
(6,9,9,7,'Blocked drain',105,date('now','-79 days'),date('now','-72 days')),
(7,15,1,6,'Loose step',160,date('now','-58 days'),date('now','-48 days')),
(8,8,10,6,'Power outage',450,date('now','-74 days'),date('now','-65 days')),
(9,5,8,3,'Cracked fire ring',100,date('now','-2 days'),date('now','-1 days')),
(10,8,10,9,'Missing sign',355,date('now','-4 days'),NULL),
(11,1,9,1,'Flooded pad',545,date('now','-44 days'),date('now','-36 days')),
(12,1,6,1,'Torn screen',230,date('now','-45 days'),date('now','-44 days')),
(13,13,4,9,'Gas leak check',475,date('now','-79 days'),NULL),
(14,11,3,6,'Stuck lock',345,date('now'),NULL),
(15,13,3,7,'Pothole',450,date('now','-16 days'),date('now','-5 days')),
(16,2,7,5,'Dead tree',330,date('now','-45 days'),date('now','-44 days')),
(17,13,5,6,'Broken light',340,date('now','-1 days'),NULL),
(18,16,5,7,'Ant problem',355,date('now'),NULL);
