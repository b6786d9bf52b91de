-- An art museum. Declared keys; flags are 1/0.

CREATE TABLE artists (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  nationality TEXT,
  birth_year INTEGER,
  death_year INTEGER,
  teacher_id INTEGER REFERENCES artists(id)
);
INSERT INTO artists VALUES
  (1, 'Elise Marchand', 'French', 1841, 1919, NULL),
  (2, 'Pieter van Loo', 'Dutch', 1822, 1884, NULL),
  (3, 'Hiro Tanabe', 'Japanese', 1868, 1940, NULL),
  (4, 'Clara Voss', 'German', 1872, 1933, 1),
  (5, 'Mateo Ibarra', 'Mexican', 1901, 1987, 6),
  (6, 'Odile Renard', 'French', 1879, 1972, 1),
  (7, 'Jan de Wit', 'Dutch', 1850, 1891, 2),
  (8, 'Lucia Ferraro', 'Italian', 1925, 2009, 12),
  (9, 'Amos Reed', 'American', 1934, NULL, 5),
  (10, 'Noor Rahimi', 'Iranian', 1968, NULL, NULL),
  (11, 'Sanne Brouwer', 'Dutch', 1957, NULL, 8),
  (12, 'Enzo Galli', 'Italian', 1899, 1954, 6),
  (13, 'June Whitaker', 'American', 1961, NULL, 9),
  (14, 'Aiko Mura', 'Japanese', 1946, NULL, NULL);

CREATE TABLE galleries (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  floor INTEGER,
  area_sqm INTEGER
);
INSERT INTO galleries VALUES
  (1, 'Great Hall', 2, 690),
  (2, 'East Wing', 0, 580),
  (3, 'West Wing', 2, 570),
  (4, 'Print Room', 1, 150),
  (5, 'Sculpture Court', 0, 610),
  (6, 'Modern Gallery', 1, 230),
  (7, 'Asian Gallery', 0, 300),
  (8, 'Rotunda', 2, 460),
  (9, 'Long Gallery', 0, 670),
  (10, 'Vault', 2, 690),
  (11, 'Conservation Lab', 0, 360),
  (12, 'Atrium', 1, 490);

CREATE TABLE artworks (
  id INTEGER PRIMARY KEY,
  title TEXT NOT NULL,
  artist_id INTEGER REFERENCES artists(id),
  medium TEXT,
  ht_cm INTEGER,
  ins_val INTEGER,
  on_display INTEGER NOT NULL,
  gallery_id INTEGER REFERENCES galleries(id),
  acquired_on DATE
);
INSERT INTO artworks VALUES
  (1, 'Portrait of a Sailor', 7, 'marble', 64, 659000, 1, 2, '2011-03-16'),
  (2, 'Winter Canal', NULL, 'oil', 188, 100000, 0, 10, '2015-03-24'),
  (3, 'Self-Portrait', NULL, 'oil', 114, 284000, 0, 11, '2010-01-01'),
  (4, 'Blue Interior', 12, 'bronze', 105, 663000, 1, 6, '2022-03-17'),
  (5, 'Market at Dawn', 3, 'charcoal', 169, 815000, 1, 2, '2012-10-16'),
  (6, 'Untitled No. 4', 10, 'oil', 65, 837000, 0, 11, '1997-09-12'),
  (7, 'Heron in Rain', 2, 'oil', 69, 629000, 1, 5, '1999-12-31'),
  (8, 'Family Portrait in Green', 9, 'oil', 52, 754000, 0, 10, '2019-11-19'),
  (9, 'Standing Figure', NULL, 'ink', 100, 342000, 1, 3, '2020-03-18'),
  (10, 'Orchard', 13, 'charcoal', 178, 753000, 1, 6, '1994-02-13'),
  (11, 'Two Sisters', 12, 'oil', 127, 404000, 0, 10, '2021-01-09'),
  (12, 'Night Train', 4, 'charcoal', 49, 505000, 1, 4, '2009-12-01'),
  (13, 'Tide Lines', 13, 'marble', 94, 214000, 0, 10, '2000-01-01'),
  (14, 'The Reader', 6, 'oil', 119, 757000, 0, 10, '1994-03-27'),
  (15, 'Wheat Field', 4, 'oil', 43, 700000, 0, 10, '2000-07-03'),
  (16, 'Red Stair', 4, 'bronze', 185, 536000, 0, 11, '2015-12-31'),
  (17, 'Harbor Fog', 10, 'ink', 111, 764000, 0, 10, '1993-02-18'),
  (18, 'Still Life with Pears', 5, 'oil', 178, 100000, 0, 10, '1995-12-17'),
  (19, 'Dancer', 5, 'ink', 220, 765000, 0, 11, '2021-05-01'),
  (20, 'Plum Branch', 6, 'oil', 57, 334000, 0, 10, '2014-12-25'),
  (21, 'City Grid', 8, 'watercolor', 104, 439000, 1, 2, '2009-12-31'),
  (22, 'Seated Woman', 14, 'charcoal', 217, 245000, 1, 5, '2016-01-01'),
  (23, 'Dunes', 1, 'watercolor', 114, 318000, 1, 1, '2006-05-14'),
  (24, 'Open Window', 11, 'ink', 215, 734000, 1, 1, '2004-02-16');

CREATE TABLE artwork_moves (
  id INTEGER PRIMARY KEY,
  artwork_id INTEGER NOT NULL REFERENCES artworks(id),
  from_gallery_id INTEGER NOT NULL REFERENCES galleries(id),
  to_gallery_id INTEGER NOT NULL REFERENCES galleries(id),
  moved_on DATE NOT NULL
);
INSERT INTO artwork_moves VALUES
  (1, 13, 10, 9, date('now','start of year','-1 year')),
  (2, 3, 6, 10, date('now')),
  (3, 5, 3, 1, date('now')),
  (4, 5, 3, 6, date('now','-742 days')),
  (5, 24, 1, 3, date('now','start of year','-1 day')),
  (6, 10, 10, 5, date('now','start of year')),
  (7, 7, 1, 9, date('now','-230 days')),
  (8, 3, 1, 5, date('now','-33 days')),
  (9, 20, 4, 9, date('now','-651 days')),
  (10, 1, 6, 10, date('now','-44 days')),
  (11, 14, 10, 3, date('now','-480 days')),
  (12, 23, 11, 7, date('now','-646 days')),
  (13, 8, 11, 5, date('now','-721 days')),
  (14, 14, 11, 10, date('now','-285 days')),
  (15, 3, 10, 3, date('now','-273 days')),
  (16, 10, 3, 9, date('now','-98 days')),
  (17, 3, 2, 1, date('now','-607 days')),
  (18, 12, 4, 2, date('now','-386 days')),
  (19, 10, 6, 2, date('now','-225 days')),
  (20, 21, 4, 6, date('now','-590 days'));

CREATE TABLE exhibitions (
  id INTEGER PRIMARY KEY,
  title TEXT NOT NULL,
  opened_on DATE,
  closed_on DATE,
  visitors INTEGER,
  ticket_revenue INTEGER
);
INSERT INTO exhibitions VALUES
  (1, 'Light and Water', '2022-04-02', '2022-08-15', 50369, 868496),
  (2, 'Dutch Winters', '2024-05-10', '2024-06-28', 15285, 287516),
  (3, 'Ink Masters', '2022-08-29', '2022-12-03', 25302, 180735),
  (4, 'Women of the Salon', '2022-05-24', '2022-11-27', 50306, 801850),
  (5, 'Bronze Age Now', '2022-06-30', '2022-11-05', 29040, 254315),
  (6, 'Postwar Color', '2023-08-25', '2023-12-27', 38644, 407474),
  (7, 'Paper Trails', '2023-01-22', '2023-02-28', 36292, 317919),
  (8, 'City Lives', '2022-05-17', '2022-09-18', 45889, 735046),
  (9, 'New Acquisitions', '2022-06-19', '2022-07-29', 7564, 78446),
  (10, 'Faces', '2024-09-24', '2024-12-23', 28095, 206996),
  (11, 'Sea Change', '2024-04-19', '2024-08-21', 7711, 116852),
  (12, 'Small Wonders', '2024-01-01', '2024-04-08', 46232, 459015),
  (13, 'Line and Form', '2023-01-01', '2023-05-01', 21193, 375151),
  (14, 'After Dark', '2023-12-31', '2024-02-21', 38231, 581326);
