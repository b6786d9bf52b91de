REM The clinic's tables
SET DEFINE OFF
conn clinic/secret
BEGIN
  EXECUTE IMMEDIATE 'DROP TABLE nurses';
EXCEPTION WHEN OTHERS THEN NULL;
END;
/
CREATE SEQUENCE nurse_ids START WITH 100 INCREMENT BY 5 NOCACHE;
CREATE TABLE wards (ward_id NUMBER, ward_name VARCHAR2(30 BYTE) CONSTRAINT named NOT NULL);
ALTER TABLE wards ADD (CONSTRAINT ward_pk PRIMARY KEY (ward_id));
CREATE TABLE nurses (nurse_id NUMBER(6), full_name VARCHAR2(40), posted_to NUMBER(4), hired DATE)
/
ALTER TABLE nurses ADD (
  CONSTRAINT nurse_pk PRIMARY KEY (nurse_id),
  pay NUMBER(8,2) DEFAULT 10,
  CONSTRAINT nurse_ward_fk FOREIGN KEY (posted_to) REFERENCES wards (ward_id) ON DELETE CASCADE
) ADD (seen TIMESTAMP, spare NUMBER);
ALTER TABLE nurses MODIFY (hired NOT NULL ENABLE, full_name VARCHAR2(60));
ALTER TABLE nurses DROP (spare);
COMMENT ON COLUMN nurses.pay IS 'By the hour';
PROMPT Filling the clinic's tables
INSERT ALL
  INTO wards VALUES (1, 'Ear '||chr(38)||' Nose')
  INTO wards VALUES (2, q'[Children's]')
  INTO wards VALUES (3, UNISTR('R\00e9a'))
SELECT * FROM dual;
INSERT INTO nurses VALUES (nurse_ids.NEXTVAL, 'Ada', 1, TO_DATE('1962-2-18 00:00:00','yyyy-mm-dd hh24:mi:ss'), 7, NULL);
INSERT INTO nurses VALUES (nurse_ids.NEXTVAL, '', 2, '17-JUN-87', 8.5,
  TO_TIMESTAMP('05-MAR-24 01.15.30.250000000 PM', 'DD-MON-RR HH.MI.SSXFF AM'));
INSERT INTO nurses (nurse_id, posted_to, hired) VALUES (nurse_ids.NEXTVAL, 2, TO_DATE('31/01/2024 18:30', 'DD/MM/YYYY HH24:MI') + 1);
INSERT INTO nurses (nurse_id, posted_to, hired) VALUES (nurse_ids.NEXTVAL, 3, DATE '2020-01-01');
DELETE wards WHERE ward_id = 3;
COMMIT;
DELETE FROM nurses;
ROLLBACK;
CREATE OR REPLACE VIEW pay AS
  SELECT nurse_id / 8 AS share, full_name || '!' AS called, ADD_MONTHS(TRUNC(hired), 1) AS due FROM nurses WITH READ ONLY;
CREATE OR REPLACE PROCEDURE tidy IS
  n NUMBER;
BEGIN
  DELETE FROM nurses;
END tidy;
/
INSERT INTO wards VALUES (4, 'Last');
exit;
