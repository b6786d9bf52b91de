CREATE TABLE Client (
  ClientId INTEGER PRIMARY KEY,
  CompanyName TEXT,
  Country TEXT,
  VatNumber TEXT,
  ClientSince DATE
);
INSERT INTO Client VALUES
(1,'Nordlicht GmbH','Germany',NULL,'2017-08-22'),
(2,'Altamar Legal','Spain','VAT3696','2022-04-01'),
(3,'Brightwell Pharma','Japan','VAT3697','2024-11-10'),
(4,'Kessler GmbH','Germany','VAT3698','2019-04-05'),
(5,'Orchid Games','Spain','VAT3700','2023-03-27'),
(6,'Vantage Legal Group','Germany','VAT3703','2022-11-25'),
(7,'Pinewood Press','Spain','VAT3705','2020-11-13'),
(8,'Sakura Motors','Italy','VAT3711','2024-01-27'),
(9,'Helix Labs','Spain',NULL,'2016-06-14'),
(10,'Tramonto Travel','Canada','VAT3719','2019-05-06'),
(11,'Uhlmann GmbH','Japan','VAT3721','2018-02-21'),
(12,'Redfern Bank','Spain',NULL,'2022-05-16');

CREATE TABLE Language (
  LanguageId INTEGER PRIMARY KEY,
  LanguageName TEXT
);
INSERT INTO Language VALUES
(1,'English'),
(2,'German'),
(3,'French'),
(4,'Japanese'),
(5,'Spanish'),
(6,'Polish'),
(7,'Korean'),
(8,'Arabic'),
(9,'Italian'),
(10,'Dutch');

CREATE TABLE Linguist (
  LinguistId INTEGER PRIMARY KEY,
  FullName TEXT,
  RatePerWord REAL,
  IsSworn INTEGER,
  YearsExperience INTEGER,
  MentorId INTEGER REFERENCES Linguist(LinguistId)
);
INSERT INTO Linguist VALUES
(1,'Kira Zeller',0.12,0,10,NULL),
(2,'Pavel Patel',0.09,1,20,1),
(3,'Marta Kowal',0.09,0,19,1),
(4,'Helga Silva',0.2,1,12,3),
(5,'Sofia Young',0.1,1,9,NULL),
(6,'Yusuf Demir',0.15,1,10,4),
(7,'Stefan Lindt',0.09,0,25,NULL),
(8,'Uma Archer',0.1,0,6,NULL),
(9,'Gavin Jovic',0.12,1,9,2),
(10,'Elif Rossi',0.09,1,21,NULL),
(11,'Victor Bishop',0.11,0,7,1),
(12,'Jana Eriksen',0.08,0,23,2),
(13,'Alice Hughes',0.09,1,10,2);

CREATE TABLE Job (
  JobId INTEGER PRIMARY KEY,
  Title TEXT,
  ClientId INTEGER REFERENCES Client(ClientId),
  SourceLanguageId INTEGER REFERENCES Language(LanguageId),
  TargetLanguageId INTEGER REFERENCES Language(LanguageId),
  TranslatorId INTEGER REFERENCES Linguist(LinguistId),
  ReviewerId INTEGER REFERENCES Linguist(LinguistId),
  Field TEXT,
  WordCount INTEGER,
  Price INTEGER,
  DueDate DATE
);
INSERT INTO Job VALUES
(1,'Patent claims',3,1,5,10,3,'marketing',7300,1386,date('now','-25 days')),
(2,'Annual report',11,2,6,10,11,'marketing',7900,1970,date('now','+4 days')),
(3,'User manual',10,5,2,3,9,'technical',5400,832,date('now','-28 days')),
(4,'Lease contract',10,1,6,1,2,'marketing',9200,1626,date('now','-14 days')),
(5,'Game dialogue',6,4,3,5,2,'technical',9500,2834,date('now','-5 days')),
(6,'Clinical protocol',8,1,3,5,7,'legal',2600,532,date('now','-35 days')),
(7,'Website copy',9,3,1,7,9,'medical',10400,2063,date('now','+6 days')),
(8,'Birth certificate',2,2,9,13,12,'medical',10900,2928,date('now','-2 days')),
(9,'Press release',11,5,7,10,3,'legal',11500,3326,date('now','-28 days')),
(10,'Service manual',9,4,1,8,7,'technical',9600,1442,date('now','+17 days')),
(11,'Supply contract',2,1,9,11,NULL,'technical',5100,1386,date('now','+22 days')),
(12,'Tour brochure',6,1,10,3,12,'technical',3900,1022,date('now','-33 days')),
(13,'Court ruling',10,4,5,3,2,'legal',9000,2017,date('now','+2 days')),
(14,'Safety sheet',9,4,6,2,7,'marketing',2400,497,date('now','-2 days')),
(15,'App strings',10,2,3,12,11,'legal',6100,1730,date('now','-13 days')),
(16,'Tender offer',4,5,8,6,NULL,'technical',9000,2582,date('now','-2 days')),
(17,'Privacy notice',7,1,2,13,4,'medical',10200,1852,date('now','+20 days')),
(18,'Drug leaflet',3,5,8,9,NULL,'medical',6800,957,date('now','-20 days')),
(19,'Contract addendum',6,5,7,5,1,'marketing',2700,523,date('now','+2 days')),
(20,'Training slides',2,5,3,11,2,'medical',5500,1621,date('now','+2 days')),
(21,'Audit letter',1,2,3,5,10,'technical',7700,1506,date('now')),
(22,'Product catalogue',5,4,9,11,8,'marketing',4400,1233,date('now','-38 days')),
(23,'Board minutes',1,3,7,5,7,'medical',4900,1305,date('now','+4 days')),
(24,'Warranty terms',4,5,10,10,1,'technical',7200,1652,date('now','-1 days')),
(25,'Newsletter',5,4,7,3,6,'marketing',10600,2220,date('now'));
