CREATE TABLE kennels (
  id INTEGER PRIMARY KEY,
  label TEXT,
  wing TEXT,
  capacity INTEGER,
  heated BOOLEAN
);
INSERT INTO kennels VALUES
(1,'K11','quarantine',1,0),
(2,'K12','west',5,0),
(3,'K18','west',1,1),
(4,'K21','west',3,0),
(5,'K25','quarantine',6,0),
(6,'K26','east',5,0),
(7,'K28','quarantine',2,0),
(8,'K33','quarantine',1,0),
(9,'K35','quarantine',2,1),
(10,'K37','west',4,0);

CREATE TABLE animals (
  id INTEGER PRIMARY KEY,
  name TEXT,
  species TEXT,
  sex TEXT,
  date_of_birth DATE,
  weight_kg REAL,
  microchip_no TEXT,
  is_neutered BOOLEAN,
  kennel_id INTEGER REFERENCES kennels(id),
  mother_id INTEGER REFERENCES animals(id),
  intake_date DATE
);
INSERT INTO animals VALUES
(1,'Bella','cat','female','2018-03-26',9.3,NULL,1,4,NULL,date('now','-186 days')),
(2,'Max','rabbit','female','2022-07-30',9.0,'CH5810',1,10,NULL,date('now','-157 days')),
(3,'Luna','ferret','female','2019-02-25',1.4,'CH5812',0,7,NULL,date('now','-223 days')),
(4,'Biscuit','ferret','female','2017-08-29',13.8,NULL,0,3,NULL,date('now','-157 days')),
(5,'Milo','dog','female','2012-08-14',12.7,'CH5819',1,4,NULL,date('now','-191 days')),
(6,'Pepper','cat','female','2014-08-15',11.5,'CH5823',1,5,NULL,date('now','-52 days')),
(7,'Daisy','dog','female','2015-03-19',4.9,'CH5828',0,2,NULL,date('now','-153 days')),
(8,'Rocky','cat','male','2019-07-10',11.2,'CH5833',1,5,NULL,date('now','-195 days')),
(9,'Shadow','dog','female','2023-11-01',12.8,NULL,1,8,NULL,date('now','-166 days')),
(10,'Olive','rabbit','female','2012-06-03',7.1,'CH5837',1,7,NULL,date('now','-173 days')),
(11,'Buddy','cat','female','2019-06-25',7.2,'CH5840',0,6,NULL,date('now','-106 days')),
(12,'Ginger','dog','male','2023-03-17',6,'CH5844',1,1,NULL,date('now','-224 days')),
(13,'Nala','dog','male','2015-09-27',11.2,NULL,0,3,NULL,date('now','-135 days')),
(14,'Toby','dog','female','2013-11-10',5.2,'CH5853',1,8,NULL,date('now','-128 days')),
(15,'Mochi','ferret','female','2021-09-05',4.4,'CH5856',0,8,3,date('now','-137 days')),
(16,'Scout','dog','male','2017-02-16',13.8,NULL,0,4,NULL,date('now','-134 days')),
(17,'Hazel','cat','female','2013-12-09',8.7,'CH5862',1,7,NULL,date('now','-117 days')),
(18,'Bruno','ferret','female','2023-07-16',6.8,'CH5865',1,8,NULL,date('now','-153 days')),
(19,'Cleo','cat','female','2017-08-30',5.5,NULL,0,3,NULL,date('now','-232 days')),
(20,'Ziggy','cat','female','2023-09-02',6.0,NULL,1,6,NULL,date('now','-239 days')),
(21,'Poppy','cat','female','2017-02-15',8.3,'CH5869',0,6,NULL,date('now','-189 days')),
(22,'Otis','rabbit','female','2021-06-05',2.9,'CH5874',0,8,NULL,date('now','-195 days')),
(23,'Maple','ferret','female','2019-12-20',4.5,NULL,1,2,NULL,date('now','-127 days')),
(24,'Finn','cat','male','2023-07-02',4.8,'CH5877',0,2,1,date('now','-99 days'));

CREATE TABLE people (
  id INTEGER PRIMARY KEY,
  name TEXT,
  city TEXT,
  has_yard BOOLEAN,
  email TEXT
);
INSERT INTO people VALUES
(1,'Noor Eriksen','Bend',0,NULL),
(2,'Vera Berg','Medford',0,'vera.berg@example.org'),
(3,'Sam Ortega','Salem',0,'sam.ortega@example.org'),
(4,'Sofia Novak','Salem',1,NULL),
(5,'Paula Moreau','Eugene',1,'paula.moreau@example.com'),
(6,'Judith Lang','Bend',0,'judith.lang@example.org'),
(7,'Elif Patel','Bend',1,'elif.patel@example.com'),
(8,'Ivan Bishop','Salem',1,'ivan.bishop@example.com'),
(9,'Fiona Ibarra','Eugene',0,'fiona.ibarra@example.com'),
(10,'Maya Doyle','Medford',0,NULL),
(11,'Felix Silva','Medford',1,NULL),
(12,'Gwen Vance','Salem',1,'gwen.vance@example.com'),
(13,'Gavin Abbott','Salem',0,'gavin.abbott@example.com'),
(14,'Bilal Lindt','Medford',1,'bilal.lindt@example.com');

CREATE TABLE adoptions (
  id INTEGER PRIMARY KEY,
  animal_id INTEGER REFERENCES animals(id),
  adopter_id INTEGER REFERENCES people(id),
  approved_by_id INTEGER REFERENCES people(id),
  adopted_on DATE,
  fee INTEGER
);
INSERT INTO adoptions VALUES
(1,10,3,9,date('now','-27 days'),80),
(2,6,5,12,date('now','-34 days'),65),
(3,7,11,6,date('now','-1 days'),180),
(4,3,1,13,date('now','-23 days'),170),
(5,4,1,9,date('now'),165),
(6,1,9,5,date('now','-26 days'),135),
(7,22,10,2,date('now','-10 days'),175),
(8,2,4,12,date('now'),95),
(9,23,11,12,date('now','-37 days'),250),
(10,14,10,1,date('now','-35 days'),130),
(11,5,13,12,date('now','-1 days'),75),
(12,20,11,7,date('now'),160);

CREATE TABLE gifts (
  id INTEGER PRIMARY KEY,
  person_id INTEGER REFERENCES people(id),
  amount INTEGER,
  method TEXT,
  received_on DATE
);
INSERT INTO gifts VALUES
(1,11,365,'cash','2023-08-16'),
(2,4,160,'cash','2024-10-03'),
(3,11,15,'cash','2024-06-19'),
(4,12,385,'check','2024-01-21'),
(5,3,305,'cash','2022-04-20'),
(6,8,275,'online','2023-09-26'),
(7,4,380,'cash','2023-03-08'),
(8,14,160,'check','2023-04-09'),
(9,2,140,'check','2022-03-23'),
(10,10,300,'online','2022-01-30'),
(11,14,420,'cash','2024-07-30'),
(12,5,155,'check','2022-11-06'),
(13,7,490,'check','2022-06-25'),
(14,13,370,'cash','2022-01-21'),
(15,10,140,'online','2023-10-23'),
(16,3,140,'cash','2024-11-04'),
(17,2,115,'online','2022-08-28'),
(18,6,430,'cash','2023-11-23'),
(19,10,370,'check','2022-10-18'),
(20,10,400,'online','2022-01-28');
