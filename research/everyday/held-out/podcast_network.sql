CREATE TABLE hosts (
  id INTEGER PRIMARY KEY,
  name TEXT,
  country TEXT,
  twitter_handle TEXT,
  joined_on DATE
);
INSERT INTO hosts VALUES
(1,'Kofi Grant','Ireland',NULL,'2018-06-22'),
(2,'Oscar Abbott','Ireland',NULL,'2020-11-25'),
(3,'Priya Nair','USA','@priyanair','2017-12-11'),
(4,'Emil Rossi','Ireland','@emilrossi','2020-04-15'),
(5,'Cesar Walsh','Ireland','@cesarwalsh','2018-12-01'),
(6,'Leo Marsh','USA','@leomarsh','2024-10-15'),
(7,'Sofia Flores','Australia','@sofiaflores','2021-08-07'),
(8,'Dora Berg','Australia','@doraberg','2021-03-19'),
(9,'Vera Young','UK','@verayoung','2020-08-25'),
(10,'Helga Jovic','Australia','@helgajovic','2021-12-24'),
(11,'Olga Bishop','UK','@olgabishop','2023-11-17'),
(12,'Fiona Novak','Ireland','@fionanovak','2019-10-21');

CREATE TABLE shows (
  id INTEGER PRIMARY KEY,
  title TEXT,
  genre TEXT,
  host_id INTEGER REFERENCES hosts(id),
  cohost_id INTEGER REFERENCES hosts(id),
  is_explicit BOOLEAN,
  subscribers INTEGER
);
INSERT INTO shows VALUES
(1,'Cold Trail','comedy',3,6,0,33000),
(2,'Money Matters','science',6,2,0,36000),
(3,'The Daily Byte','business',1,NULL,1,58000),
(4,'Past Tense','business',7,NULL,0,43000),
(5,'Laugh Track','business',1,6,1,47500),
(6,'The Long Run','true crime',1,NULL,1,30000),
(7,'Deep Field','business',6,4,1,7500),
(8,'Kitchen Table','science',11,3,0,19500),
(9,'Small Print','business',6,NULL,1,29000),
(10,'The Back Nine','history',8,NULL,1,88000),
(11,'Night Desk','true crime',10,3,0,84500);

CREATE TABLE episodes (
  id INTEGER PRIMARY KEY,
  show_id INTEGER REFERENCES shows(id),
  title TEXT,
  duration_sec INTEGER,
  downloads INTEGER,
  completions INTEGER,
  published_at DATETIME
);
INSERT INTO episodes VALUES
(1,10,'Pilot',3840,53100,33385,datetime('now','-43 days')),
(2,4,'The Missing Key',5340,40000,25659,NULL),
(3,9,'Interview with a Spy',4860,52900,32721,datetime('now','-63 days')),
(4,4,'Rates Explained',1740,33500,19797,datetime('now','-66 days')),
(5,5,'Live from Dublin',5100,24300,16077,NULL),
(6,1,'Mailbag',3720,47700,26405,datetime('now','-33 days')),
(7,10,'The Big Freeze',1080,58700,42385,datetime('now','-110 days')),
(8,2,'Origins Part 1',2040,12300,11045,datetime('now','-48 days')),
(9,5,'Origins Part 2',3960,18800,10617,datetime('now','-19 days')),
(10,4,'Year in Review',2520,5700,4125,datetime('now','-90 days')),
(11,5,'Bonus: Outtakes',5220,35000,27193,datetime('now','-10 days')),
(12,3,'An Interview at Sea',3960,33900,14760,datetime('now','-82 days')),
(13,10,'Dark Matter',2160,57600,39344,datetime('now','-25 days')),
(14,4,'First Steps',1260,11200,3768,datetime('now','-86 days')),
(15,3,'The Heist Part 1',3480,30200,21333,datetime('now','-102 days')),
(16,3,'Bonus: Q and A',3720,58800,35551,datetime('now','-36 days')),
(17,11,'Salt',1440,27600,13834,datetime('now','-101 days')),
(18,1,'The Last Train',3420,40000,17727,NULL),
(19,3,'Open Secrets',4680,25900,19113,datetime('now','-36 days')),
(20,3,'Paper Money',4020,40000,12548,datetime('now')),
(21,10,'Second Chances',1920,44700,16048,datetime('now','-80 days')),
(22,10,'Lost Maps',3960,59400,41813,NULL),
(23,10,'Exit Interview',2520,10300,5663,datetime('now','-1 days')),
(24,10,'Finale',3000,12800,11416,datetime('now'));

CREATE TABLE sponsors (
  id INTEGER PRIMARY KEY,
  name TEXT,
  industry TEXT
);
INSERT INTO sponsors VALUES
(1,'SleepWell','finance'),
(2,'BrewBox','finance'),
(3,'Ledgerly','finance'),
(4,'FitFuel','software'),
(5,'CloudNest','software'),
(6,'SockDrawer','food'),
(7,'Mealmate','finance'),
(8,'SafeKey','software'),
(9,'Wanderly','finance'),
(10,'PageTurn','food');

CREATE TABLE ad_slots (
  id INTEGER PRIMARY KEY,
  episode_id INTEGER REFERENCES episodes(id),
  sponsor_id INTEGER REFERENCES sponsors(id),
  position TEXT,
  price_usd INTEGER,
  invoiced BOOLEAN
);
INSERT INTO ad_slots VALUES
(1,13,5,'mid-roll',450,0),
(2,21,9,'pre-roll',350,0),
(3,17,5,'pre-roll',1800,0),
(4,14,1,'pre-roll',650,1),
(5,6,7,'post-roll',1650,1),
(6,15,8,'pre-roll',1650,1),
(7,19,7,'post-roll',250,0),
(8,17,2,'pre-roll',650,1),
(9,1,8,'post-roll',1800,1),
(10,10,1,'post-roll',1350,0),
(11,23,9,'pre-roll',1550,1),
(12,6,4,'mid-roll',500,1),
(13,23,1,'pre-roll',900,0),
(14,17,10,'mid-roll',1400,1),
(15,1,4,'pre-roll',1100,1),
(16,3,4,'mid-roll',700,1),
(17,3,1,'pre-roll',1850,1),
(18,3,1,'mid-roll',1400,0),
(19,24,4,'mid-roll',1500,1),
(20,3,8,'mid-roll',850,0),
(21,5,8,'post-roll',950,1),
(22,15,2,'pre-roll',800,1),
(23,14,3,'pre-roll',1150,0),
(24,8,1,'post-roll',1850,0),
(25,23,2,'post-roll',1550,0);
