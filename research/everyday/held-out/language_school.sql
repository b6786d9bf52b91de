CREATE TABLE Students (
  StudentID INTEGER PRIMARY KEY,
  FirstName TEXT,
  LastName TEXT,
  Nationality TEXT,
  BirthDate DATE,
  Email TEXT,
  NeedsVisa TEXT
);
INSERT INTO Students VALUES
(1,'Paula','Silva','Italy','1987-12-06','paula.silva@example.org','Yes'),
(2,'Gavin','Turner','Brazil','2002-12-28',NULL,'No'),
(3,'Mei','Tanaka','Italy','2003-04-05','mei.tanaka@example.com','Yes'),
(4,'Vera','Young','Mexico','1982-08-01',NULL,'No'),
(5,'Oscar','Berg','Brazil','2006-04-15','oscar.berg@gmail.com','No'),
(6,'Mei','Doyle','Italy','2004-05-25','mei.doyle@example.com','Yes'),
(7,'Noor','Hughes','Turkey','1993-06-12','noor.hughes@example.org','No'),
(8,'Carmen','Zeller','Turkey','1976-01-18','carmen.zeller@example.com','No'),
(9,'Rita','Tanaka','Italy','2001-02-12',NULL,'Yes'),
(10,'Uma','Ueda','Brazil','1999-03-17','uma.ueda@example.com','Yes'),
(11,'Victor','Costa','China','2002-03-19','victor.costa@gmail.com','No'),
(12,'Gwen','Jovic','Mexico','1997-04-06',NULL,'No'),
(13,'Bea','Novak','Italy','2005-04-16',NULL,'No'),
(14,'Lars','Olsen','China','1993-01-08','lars.olsen@example.com','Yes'),
(15,'Bilal','Bishop','China','1983-07-08',NULL,'Yes'),
(16,'Jana','Vance','Italy','2005-07-27','jana.vance@gmail.com','No'),
(17,'Hugo','Archer','Italy','2000-07-15','hugo.archer@example.org','Yes'),
(18,'Felix','Abbott','Italy','2002-02-25','felix.abbott@example.org','Yes'),
(19,'Maya','Eriksen','Italy','1976-09-03',NULL,'Yes'),
(20,'Dora','Grant','Brazil','1995-08-15','dora.grant@gmail.com','Yes');

CREATE TABLE Teachers (
  TeacherID INTEGER PRIMARY KEY,
  TeacherName TEXT,
  NativeSpeaker TEXT,
  HourlyPay INTEGER,
  HiredOn DATE
);
INSERT INTO Teachers VALUES
(1,'Mateo Hughes','Yes',47,'2012-07-04'),
(2,'Lars Rossi','Yes',53,'2019-07-12'),
(3,'Claire Dubois','No',33,'2014-11-16'),
(4,'Nils Novak','Yes',42,'2021-12-19'),
(5,'Felix Berg','Yes',49,'2021-02-08'),
(6,'Vera Ibarra','Yes',47,'2015-10-26'),
(7,'Pavel Eriksen','No',37,'2022-02-21'),
(8,'Theo Abbott','Yes',30,'2017-11-03'),
(9,'Gavin Turner','No',29,'2018-06-21'),
(10,'Paula Olsen','No',24,'2014-07-21');

CREATE TABLE Courses (
  CourseID INTEGER PRIMARY KEY,
  CourseTitle TEXT,
  Language TEXT,
  Level TEXT,
  TeacherID INTEGER REFERENCES Teachers(TeacherID),
  PrerequisiteID INTEGER REFERENCES Courses(CourseID),
  Fee INTEGER,
  Weeks INTEGER,
  StartDate DATE
);
INSERT INTO Courses VALUES
(1,'English Basics','English','A2',6,NULL,590,7,date('now','+5 days')),
(2,'Business English','English','A2',3,1,380,8,date('now','-39 days')),
(3,'English Exam Prep','English','B2',6,1,550,13,date('now','+50 days')),
(4,'French Basics','French','C1',10,NULL,850,14,date('now','-1 days')),
(5,'French Conversation','French','A2',2,4,550,4,date('now','-18 days')),
(6,'Business French','French','A2',2,4,580,12,date('now','+3 days')),
(7,'German Basics','German','B1',1,NULL,640,7,date('now','+42 days')),
(8,'German Grammar','German','B1',10,NULL,510,10,date('now')),
(9,'Spanish Basics','Spanish','A2',4,NULL,610,8,date('now','+18 days')),
(10,'Spanish Conversation','Spanish','A1',2,NULL,790,5,date('now','+39 days')),
(11,'Intensive Spanish','Spanish','B2',3,NULL,590,8,date('now','-1 days')),
(12,'Intensive English','English','A2',7,NULL,600,11,date('now'));

CREATE TABLE Enrollments (
  EnrollmentID INTEGER PRIMARY KEY,
  StudentID INTEGER REFERENCES Students(StudentID),
  CourseID INTEGER REFERENCES Courses(CourseID),
  EnrolledOn DATE,
  DiscountPct INTEGER,
  FinalScore INTEGER,
  Paid TEXT
);
INSERT INTO Enrollments VALUES
(1,6,2,date('now','-73 days'),0,NULL,'No'),
(2,2,10,date('now','-105 days'),5,NULL,'Yes'),
(3,8,7,date('now','-118 days'),20,70,'No'),
(4,6,1,date('now','-67 days'),10,80,'Yes'),
(5,15,5,date('now','-110 days'),0,NULL,'No'),
(6,13,2,date('now','-56 days'),0,80,'Yes'),
(7,20,10,date('now','-76 days'),15,NULL,'Yes'),
(8,1,3,date('now','-46 days'),15,NULL,'Yes'),
(9,10,5,date('now','-62 days'),0,80,'Yes'),
(10,19,4,date('now','-69 days'),0,NULL,'No'),
(11,18,8,date('now','-59 days'),10,90,'Yes'),
(12,1,6,date('now','-99 days'),10,83,'No'),
(13,3,9,date('now','-106 days'),20,73,'Yes'),
(14,4,1,date('now','-48 days'),0,NULL,'No'),
(15,4,7,date('now','-48 days'),0,84,'No'),
(16,20,12,date('now','-104 days'),5,NULL,'No'),
(17,17,4,date('now','-70 days'),10,NULL,'Yes'),
(18,16,5,date('now','-102 days'),15,43,'No'),
(19,2,5,date('now','-99 days'),0,NULL,'Yes'),
(20,2,9,date('now','-49 days'),15,90,'No'),
(21,3,6,date('now','-83 days'),15,74,'No'),
(22,17,12,date('now','-50 days'),0,39,'No'),
(23,18,11,date('now','-62 days'),20,NULL,'Yes'),
(24,11,12,date('now','-53 days'),20,63,'Yes'),
(25,9,6,date('now','-83 days'),10,62,'Yes');
