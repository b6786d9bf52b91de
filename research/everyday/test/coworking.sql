-- A coworking space. Declared keys; flags are the text true/false.

CREATE TABLE companies (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  industry TEXT,
  website TEXT
);
INSERT INTO companies VALUES
  (1, 'Pixel Labs', 'software', 'https://pixellabs.example'),
  (2, 'Northwind Legal', 'legal', 'https://northwindlegal.example'),
  (3, 'Labsmith', 'software', 'https://labsmith.example'),
  (4, 'Brightside Media', 'marketing', 'https://brightsidemedia.example'),
  (5, 'Orbit Labs', 'software', NULL),
  (6, 'Ledgerly', 'finance', 'https://ledgerly.example'),
  (7, 'Fern Studio', 'design', 'https://fernstudio.example'),
  (8, 'Tandem Health', 'health', 'https://tandemhealth.example'),
  (9, 'Quarry Data', 'software', NULL),
  (10, 'Bluebird PR', 'marketing', 'https://bluebirdpr.example'),
  (11, 'Kite Labs Europe', 'design', NULL),
  (12, 'Signal Labs', 'health', 'https://signallabs.example');

CREATE TABLE members (
  id INTEGER PRIMARY KEY,
  full_name TEXT NOT NULL,
  email TEXT NOT NULL,
  company_id INTEGER REFERENCES companies(id),
  plan TEXT NOT NULL,
  monthly_fee INTEGER NOT NULL,
  is_active TEXT NOT NULL,
  has_locker TEXT NOT NULL,
  invited_by_id INTEGER REFERENCES members(id),
  joined_at DATETIME NOT NULL
);
INSERT INTO members VALUES
  (1, 'Alice Romero', 'alice.romero@proton.me', 5, 'virtual', 75, 'true', 'false', NULL, '2020-05-24 08:55:00'),
  (2, 'Ben Carter', 'ben.carter@fastmail.com', 4, 'virtual', 55, 'false', 'false', NULL, '2020-06-02 13:28:00'),
  (3, 'Chloe Dubois', 'chloe.dubois@fastmail.com', 12, 'hot desk', 225, 'false', 'false', 1, '2020-06-21 11:51:00'),
  (4, 'Dev Sharma', 'dev.sharma@gmail.com', NULL, 'dedicated desk', 365, 'false', 'true', NULL, '2020-09-02 09:53:00'),
  (5, 'Emma Walsh', 'emma.walsh@fastmail.com', 9, 'hot desk', 180, 'true', 'true', 1, '2021-06-10 16:19:00'),
  (6, 'Felix Braun', 'felix.braun@proton.me', 8, 'private office', 800, 'true', 'true', 2, '2021-09-12 11:54:00'),
  (7, 'Grace Liu', 'grace.liu@gmail.com', NULL, 'hot desk', 225, 'false', 'false', NULL, '2022-10-04 14:10:00'),
  (8, 'Hugo Silva', 'hugo.silva@proton.me', 2, 'hot desk', 190, 'true', 'false', 4, '2022-11-03 11:04:00'),
  (9, 'Isla Grant', 'isla.grant@proton.me', 3, 'virtual', 80, 'true', 'false', 4, '2022-11-07 20:19:00'),
  (10, 'Jonas Weber', 'jonas.weber@fastmail.com', 10, 'hot desk', 190, 'true', 'true', NULL, '2022-11-11 13:39:00'),
  (11, 'Kara Young', 'kara.young@fastmail.com', 7, 'virtual', 75, 'false', 'false', 1, '2022-12-31 11:06:00'),
  (12, 'Leo Conti', 'leo.conti@fastmail.com', 11, 'hot desk', 225, 'false', 'false', 7, '2023-01-01 12:25:00'),
  (13, 'Maya Singh', 'maya.singh@fastmail.com', 3, 'virtual', 65, 'true', 'false', NULL, '2023-11-02 07:53:00'),
  (14, 'Noah Blake', 'noah.blake@proton.me', NULL, 'virtual', 100, 'true', 'false', 4, '2023-11-22 18:11:00'),
  (15, 'Olga Ivanova', 'olga.ivanova@proton.me', NULL, 'hot desk', 200, 'true', 'false', NULL, '2023-12-31 08:22:00'),
  (16, 'Pete Hall', 'pete.hall@gmail.com', 6, 'hot desk', 205, 'true', 'true', 12, '2023-12-31 14:59:00'),
  (17, 'Rina Mori', 'rina.mori@gmail.com', 8, 'private office', 825, 'false', 'false', 7, '2024-02-05 20:34:00'),
  (18, 'Seth Cole', 'seth.cole@proton.me', 4, 'hot desk', 220, 'false', 'true', NULL, '2024-04-28 19:52:00'),
  (19, 'Tara Quinn', 'tara.quinn@proton.me', 1, 'hot desk', 235, 'true', 'false', 13, '2024-05-25 09:07:00'),
  (20, 'Umar Malik', 'umar.malik@gmail.com', 7, 'dedicated desk', 365, 'false', 'true', NULL, '2024-06-07 10:54:00'),
  (21, 'Vera Holm', 'vera.holm@gmail.com', 10, 'dedicated desk', 360, 'true', 'false', 2, '2024-07-26 09:26:00'),
  (22, 'Will Ross', 'will.ross@fastmail.com', 12, 'private office', 825, 'true', 'false', 4, '2024-10-17 12:45:00');

CREATE TABLE rooms (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  floor INTEGER,
  seats INTEGER,
  sqft INTEGER,
  hourly_rate REAL,
  has_projector TEXT NOT NULL
);
INSERT INTO rooms VALUES
  (1, 'Atlas', 2, 8, 225, 59, 'false'),
  (2, 'Birch', 3, 14, 411, 50, 'true'),
  (3, 'Cedar', 1, 16, 352, 15, 'false'),
  (4, 'Delta', 4, 10, 255, 69, 'false'),
  (5, 'Echo', 3, 12, 264, 34, 'true'),
  (6, 'Fjord', 3, 6, 130, 61, 'false'),
  (7, 'Grove', 3, 8, 237, 23, 'true'),
  (8, 'Haven', 1, 12, 351, 69, 'false'),
  (9, 'Indigo', 3, 8, 207, 31, 'true'),
  (10, 'Juniper', 1, 14, 399, 23, 'false'),
  (11, 'Kelvin', 2, 12, 259, 15, 'false'),
  (12, 'Loft', 3, 2, 52, 38, 'true');

CREATE TABLE bookings (
  id INTEGER PRIMARY KEY,
  room_id INTEGER NOT NULL REFERENCES rooms(id),
  booked_by_id INTEGER NOT NULL REFERENCES members(id),
  booked_for_id INTEGER NOT NULL REFERENCES members(id),
  booking_date DATE NOT NULL,
  hrs INTEGER NOT NULL
);
INSERT INTO bookings VALUES
  (1, 4, 2, 11, date('now','-9 days'), 4),
  (2, 9, 9, 9, date('now'), 4),
  (3, 1, 6, 12, date('now','+7 days'), 8),
  (4, 1, 3, 10, date('now','+7 days'), 6),
  (5, 11, 2, 8, date('now','-14 days'), 2),
  (6, 1, 5, 9, date('now','-3 days'), 8),
  (7, 3, 7, 2, date('now','+8 days'), 7),
  (8, 9, 2, 2, date('now','-7 days'), 1),
  (9, 8, 2, 1, date('now'), 1),
  (10, 2, 6, 9, date('now','-16 days'), 7),
  (11, 9, 9, 4, date('now','-5 days'), 3),
  (12, 5, 10, 3, date('now','+1 days'), 6),
  (13, 11, 10, 5, date('now','-10 days'), 4),
  (14, 8, 7, 5, date('now','-1 days'), 6),
  (15, 6, 3, 13, date('now','-5 days'), 1),
  (16, 9, 10, 6, date('now'), 8),
  (17, 12, 6, 12, date('now','+3 days'), 2),
  (18, 2, 1, 14, date('now','+12 days'), 8),
  (19, 3, 2, 4, date('now'), 7),
  (20, 4, 4, 5, date('now'), 4),
  (21, 10, 4, 6, date('now','-1 days'), 6),
  (22, 3, 1, 9, date('now','-16 days'), 5),
  (23, 6, 12, 9, date('now','-17 days'), 8),
  (24, 8, 1, 4, date('now','+9 days'), 5),
  (25, 10, 11, 1, date('now','+10 days'), 5),
  (26, 7, 3, 1, date('now','-19 days'), 3),
  (27, 5, 2, 6, date('now','-16 days'), 1),
  (28, 2, 7, 10, date('now','-11 days'), 4);

CREATE TABLE invoices (
  id INTEGER PRIMARY KEY,
  number TEXT NOT NULL,
  member_id INTEGER NOT NULL REFERENCES members(id),
  amount_cents INTEGER NOT NULL,
  status TEXT NOT NULL,
  issued_on DATE NOT NULL
);
INSERT INTO invoices VALUES
  (1, 'INV-2001', 15, 38925, 'open', '2025-03-07'),
  (2, 'INV-2002', 18, 64725, 'refunded', '2025-01-17'),
  (3, 'INV-2003', 16, 48725, 'paid', '2025-02-01'),
  (4, 'INV-2004', 21, 70650, 'refunded', '2025-01-30'),
  (5, 'INV-2005', 12, 72800, 'void', '2024-11-21'),
  (6, 'INV-2006', 11, 69500, 'open', '2024-11-04'),
  (7, 'INV-2007', 17, 19700, 'draft', '2025-01-01'),
  (8, 'INV-2008', 21, 88475, 'paid', '2025-01-11'),
  (9, 'INV-2009', 20, 69825, 'paid', '2024-12-13'),
  (10, 'INV-2010', 16, 24725, 'paid', '2024-11-27'),
  (11, 'INV-2011', 20, 46750, 'refunded', '2024-12-21'),
  (12, 'INV-2012', 10, 70625, 'void', '2025-02-03'),
  (13, 'INV-2013', 12, 93050, 'paid', '2025-03-18'),
  (14, 'INV-2014', 7, 89375, 'open', '2025-03-03'),
  (15, 'INV-2015', 6, 59650, 'open', '2025-03-26'),
  (16, 'INV-2016', 1, 8125, 'paid', '2025-03-17'),
  (17, 'INV-2017', 10, 37550, 'refunded', '2024-12-03'),
  (18, 'INV-2018', 2, 21375, 'paid', '2025-02-10'),
  (19, 'INV-2019', 19, 74325, 'draft', '2025-03-11'),
  (20, 'INV-2020', 11, 36875, 'paid', '2024-11-28'),
  (21, 'INV-2021', 14, 55550, 'open', '2025-03-02'),
  (22, 'INV-2022', 11, 45450, 'void', '2025-02-14'),
  (23, 'INV-2023', 8, 83725, 'paid', '2024-11-15'),
  (24, 'INV-2024', 13, 62950, 'open', '2025-02-02');
