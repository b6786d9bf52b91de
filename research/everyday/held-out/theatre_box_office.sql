CREATE TABLE venue (
  venueId INTEGER PRIMARY KEY,
  venueName TEXT,
  seatCount INTEGER,
  stepFree INTEGER
);
INSERT INTO venue VALUES
(1,'Main House',230,1),
(2,'Studio',470,0),
(3,'The Attic',410,1),
(4,'Garden Stage',540,0),
(5,'Old Chapel',200,1),
(6,'Corn Exchange',590,1),
(7,'Playhouse',890,1),
(8,'The Vault',280,0),
(9,'Lyric Hall',610,1),
(10,'Riverside Tent',410,1);

CREATE TABLE production (
  productionId INTEGER PRIMARY KEY,
  title TEXT,
  genre TEXT,
  director TEXT,
  runningMinutes INTEGER,
  budget INTEGER
);
INSERT INTO production VALUES
(1,'Hamlet','drama','Colm Reilly',145,61000),
(2,'The Seagull','drama','Ada Brandt',180,63000),
(3,'A Winter Song','musical','Colm Reilly',125,87000),
(4,'The Rivals','comedy','Joel Amadi',70,52000),
(5,'Blue Window','drama','Ada Brandt',165,49000),
(6,'Cinderella','family','Nina Petrov',120,9000),
(7,'The Tempest','drama','Colm Reilly',190,28000),
(8,'Night Ferry','musical','Nina Petrov',70,49000),
(9,'Tartuffe','comedy','Ada Brandt',110,69000),
(10,'Paper Crowns','family','Ruth Kline',90,14000),
(11,'Medea','drama','Ruth Kline',180,46000),
(12,'Over the Moon','comedy','Ada Brandt',170,15000);

CREATE TABLE performance (
  performanceId INTEGER PRIMARY KEY,
  productionId INTEGER REFERENCES production(productionId),
  venueId INTEGER REFERENCES venue(venueId),
  showDate DATE,
  isMatinee INTEGER,
  isCancelled INTEGER
);
INSERT INTO performance VALUES
(1,8,10,date('now','+16 days'),1,1),
(2,9,2,date('now','-9 days'),0,0),
(3,4,10,date('now','+6 days'),1,1),
(4,2,7,date('now','-19 days'),0,0),
(5,7,4,date('now','+3 days'),0,0),
(6,9,8,date('now','+15 days'),1,0),
(7,2,3,date('now','-2 days'),0,0),
(8,11,6,date('now','-27 days'),1,0),
(9,6,6,date('now','-10 days'),1,0),
(10,1,1,date('now','+14 days'),1,0),
(11,2,3,date('now','+20 days'),1,0),
(12,2,7,date('now','-13 days'),0,0),
(13,11,2,date('now','+9 days'),1,0),
(14,12,8,date('now','+14 days'),0,0),
(15,9,2,date('now','-11 days'),0,1),
(16,1,4,date('now'),1,0),
(17,12,3,date('now','+18 days'),1,0),
(18,11,8,date('now','+3 days'),1,0),
(19,5,4,date('now','-1 days'),1,0),
(20,2,3,date('now'),0,0);

CREATE TABLE patron (
  patronId INTEGER PRIMARY KEY,
  patronName TEXT,
  postcode TEXT,
  email TEXT,
  onMailingList INTEGER
);
INSERT INTO patron VALUES
(1,'Noor Jovic','BS1 4DJ','noor.jovic.bs.dj@example.org',1),
(2,'Uma Hughes','BS8 2LR','uma.hughes.bs.lr@example.com',0),
(3,'Edith Crane','BA1 1LZ',NULL,0),
(4,'Pavel Grant','BS3 1TF','pavel.grant.bs.tf@example.com',0),
(5,'Jonas Novak','GL1 2EH','jonas.novak.gl.eh@example.org',0),
(6,'Nils Archer','BA2 4QP',NULL,1),
(7,'Bilal Flores','BS6 5RE','bilal.flores.bs.re@example.com',1),
(8,'Rafael Bishop','TA1 3PF','rafael.bishop.ta.pf@example.com',0),
(9,'Kofi Turner','BS7 8NN',NULL,0),
(10,'Stefan Rossi','GL5 1BB','stefan.rossi.gl.bb@example.com',1),
(11,'Maya Patel','BA1 5AW','maya.patel.ba.aw@example.org',0),
(12,'Lucia Vance','SN1 2BS',NULL,1),
(13,'Felix Eriksen','BS9 3AA',NULL,1),
(14,'Carmen Silva','TA6 4RR','carmen.silva.ta.rr@example.com',0),
(15,'Victor Young','SN15 3QN','victor.young.sn.qn@example.org',1);

CREATE TABLE booking (
  bookingId INTEGER PRIMARY KEY,
  bookingRef TEXT,
  patronId INTEGER REFERENCES patron(patronId),
  performanceId INTEGER REFERENCES performance(performanceId),
  seatArea TEXT,
  ticketCount INTEGER,
  ticketPrice INTEGER,
  channel TEXT,
  promoCode TEXT,
  bookedAt DATETIME
);
INSERT INTO booking VALUES
(1,'BK5602',15,15,'box',5,40,'counter','FRIEND',datetime('now','-120 days')),
(2,'BK5603',7,12,'circle',5,37,'counter','EARLY',datetime('now','-93 days')),
(3,'BK5612',4,10,'circle',5,18,'phone',NULL,datetime('now','-46 days')),
(4,'BK5622',13,16,'box',1,36,'phone','STUDENT',datetime('now','-77 days')),
(5,'BK5625',8,19,'balcony',7,47,'online',NULL,datetime('now','-104 days')),
(6,'BK5626',2,4,'box',5,50,'counter','STUDENT',datetime('now','-119 days')),
(7,'BK5629',9,10,'balcony',6,53,'counter','EARLY',datetime('now','-33 days')),
(8,'BK5632',4,10,'box',1,21,'counter','STUDENT',datetime('now','-49 days')),
(9,'BK5635',12,7,'box',1,33,'online',NULL,datetime('now','-91 days')),
(10,'BK5636',11,15,'box',1,56,'online',NULL,datetime('now','-39 days')),
(11,'BK5637',4,1,'box',7,34,'online','STUDENT',datetime('now','-84 days')),
(12,'BK5638',14,12,'balcony',3,49,'online','EARLY',datetime('now','-54 days')),
(13,'BK5640',3,15,'stalls',4,73,'counter','EARLY',datetime('now','-74 days')),
(14,'BK5641',7,5,'box',1,20,'phone','STUDENT',datetime('now','-94 days')),
(15,'BK5642',5,3,'circle',1,13,'phone','STUDENT',datetime('now','-69 days')),
(16,'BK5646',3,2,'balcony',8,13,'counter','STUDENT',datetime('now','-32 days')),
(17,'BK5647',13,11,'circle',1,23,'online','EARLY',datetime('now','-83 days')),
(18,'BK5649',13,19,'stalls',4,60,'counter','EARLY',datetime('now','-77 days')),
(19,'BK5659',9,7,'box',4,21,'counter','EARLY',datetime('now','-51 days')),
(20,'BK5663',1,8,'box',1,61,'online','FRIEND',datetime('now','-76 days')),
(21,'BK5665',5,20,'circle',3,33,'phone',NULL,datetime('now','-42 days')),
(22,'BK5672',8,16,'stalls',2,22,'counter','STUDENT',datetime('now','-89 days')),
(23,'BK5673',5,5,'balcony',4,49,'counter','FRIEND',datetime('now','-103 days')),
(24,'BK5674',8,11,'circle',2,63,'counter',NULL,datetime('now','-60 days')),
(25,'BK5675',13,5,'stalls',4,17,'counter',NULL,datetime('now','-47 days'));
