use crate::scripts::rows_of;

const ORDERS: &str = r#"
CREATE TABLE "Orders" ("Id" "int" IDENTITY (10, 2) NOT NULL, "City" nvarchar(15), "Day" "datetime" NULL,
    "Price" "money" NULL, "Units" smallint CONSTRAINT "DF" DEFAULT (1), "Total" AS "Price" * "Units")
GO
ALTER TABLE Orders ADD CONSTRAINT DF_Price DEFAULT ((2.5)) FOR Price
SET NOCOUNT ON
SET DATEFORMAT mdy
INSERT "Orders" VALUES ('Århus', '7/4/1996', 10, 3)
INSERT INTO Orders (City, Day) VALUES (N'århus ', '2021/1/1')
SET DATEFORMAT dmy
INSERT INTO Orders (City, Day, Units) VALUES ('Arhus', '7/4/1997', 3)
INSERT INTO Orders (City, Day) VALUES ('Oslo', CONVERT(datetime, '12/31/1997', 101))
GO
"#;

#[test]
fn dates_defaults_and_text_follow_the_server() {
    let expected = [
        "10|1996-07-04 00:00:00|30.0",
        "12|2021-01-01 00:00:00|2.5",
        "14|1997-04-07 00:00:00|7.5",
        "16|1997-12-31 00:00:00|2.5",
    ];
    assert_eq!(rows_of(ORDERS, "SELECT Id, Day, Total FROM Orders"), expected);
    assert_eq!(rows_of(ORDERS, "SELECT count(DISTINCT City) FROM Orders"), ["3"]);
}

#[test]
fn a_view_computes_as_the_server_does() {
    let script = format!(
        "{ORDERS}CREATE VIEW Takings AS
         SELECT Sum(CONVERT(money, (Price * Units / 100)) * 100) AS Revenue, AVG(Id + Units / 2) AS Whole,
             Label = MAX(City) + ' ' + CAST(DATEDIFF(year, MIN(Day), MAX(Day)) AS varchar(9))
         FROM dbo.Orders WITH (NOLOCK) WHERE Day BETWEEN '19970101' AND '19971231' AND City LIKE '%S%'"
    );
    assert_eq!(rows_of(&script, "SELECT * FROM Takings"), ["10.0|15|Oslo 0"]);
}

#[test]
fn conditions_blocks_and_transactions_are_followed() {
    let script =
        "IF OBJECT_ID('dbo.t', 'U') IS NULL CREATE TABLE t (id int IDENTITY(1,1), name varchar(9))
        IF OBJECT_ID('dbo.t') IS NULL DROP TABLE t
        GO
        IF NOT EXISTS (SELECT 1 FROM t WHERE name = 'a') INSERT t VALUES ('a')
        IF NOT EXISTS (SELECT 1 FROM t WHERE name = 'A')
        BEGIN INSERT t VALUES ('twin') END
        ELSE IF 1 = 2 PRINT 'no'
        ELSE
        BEGIN
            DECLARE @id int
            INSERT t VALUES ('b')
            SET @id = SCOPE_IDENTITY()
        END
        BEGIN TRY
            BEGIN TRAN
            UPDATE x SET name = 'c' FROM t AS x WHERE x.id = @id
            SAVE TRANSACTION half
            DELETE t
            ROLLBACK TRANSACTION half
            IF @@TRANCOUNT > 5 ROLLBACK
            COMMIT
        END TRY
        BEGIN CATCH
            DELETE t
        END CATCH
        SELECT id, name INTO u FROM t;
        GO";
    assert_eq!(rows_of(script, "SELECT * FROM u WHERE name IN ('A', 'C')"), ["1|a", "2|c"]);
}

#[test]
fn older_tools_write_dates_as_bytes() {
    let script = "CREATE TABLE [dbo].[t] (a datetime, b smalldatetime, c date)
        INSERT t VALUES (CAST(0x00008EAC00C5C100 AS DateTime), CAST(0x8EAC003C AS SmallDateTime),
            CAST(0x07240B00 AS Date))";
    let expected = "2000-01-01 12:00:00|2000-01-01 01:00:00|2000-01-01";
    assert_eq!(rows_of(script, "SELECT * FROM t"), [expected]);
}

#[test]
fn money_may_have_its_sign_and_empty_text_is_a_zero() {
    let script = "CREATE TABLE dbo.t (price money, day datetime, units int)
        INSERT t VALUES ($19.99, '', '')";
    assert_eq!(rows_of(script, "SELECT * FROM t"), ["19.99|1900-01-01 00:00:00|0"]);
}
