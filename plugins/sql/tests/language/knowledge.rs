//! Codes, units, default filters and metrics, judged by the rows that their queries give.

use namebound_entity::{ChatOptions, ErrorKind, Reader};

use crate::bench::Bench;

const STORE: &str = "
    CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT, city TEXT, gone INT, test INT,
        sex INT, -- 1 = male, 2 = female
        sponsor_id INT REFERENCES customer);
    CREATE TABLE sale(id INTEGER PRIMARY KEY, customer_id INT REFERENCES customer, placed DATE,
        sts TEXT, -- S = shipped, P = pending, X = void or cancelled, R = void
        fee INT, hidden INT);
    CREATE TABLE line(id INTEGER PRIMARY KEY, sale_id INT REFERENCES sale, qty INT, price INT);
    INSERT INTO customer VALUES (1, 'Ann', 'Oslo', 0, 0, 2, NULL), (2, 'Bo', 'Oslo', 1, 0, 1, 1),
        (3, 'Cy', 'Rome', 0, 0, 1, 2), (4, 'Ann', 'Rome', 0, 0, 2, 1), (5, 'Ed', 'Rome', 1, 1, 1, NULL);
    INSERT INTO sale VALUES (1, 1, '2024-01-05', 'S', 6000, 0), (2, 1, '2024-02-05', 'X', 100, 0),
        (3, 2, '2024-02-06', 'P', 200, 0), (4, 3, '2024-02-07', 'S', 300, 1), (5, 4, '2024-03-01', 'P', 400, 0),
        (6, 1, '2024-03-02', 'R', 0, 0);
    INSERT INTO line VALUES (1, 1, 2, 1000), (2, 1, 1, 5000), (3, 2, 9, 900), (4, 3, 1, 70), (5, 4, 1, 30),
        (6, 5, 3, 100)";
const FILTERS: &str = "
    tables.customer.filter = 'gone = 0 AND test = 0'
    tables.sale.filter = 'hidden = 0'";
const METRICS: &str = r#"
    tables.sale.columns.fee.unit = 'cents'
    tables.line.columns.price.unit = 'cents'
    metrics.revenue = { table = 'line', sql = 'SUM(qty * price)', filter = "sale.sts <> 'X'", synonyms = 'turnover' }
    metrics.postage = { table = 'sale', sql = 'SUM(fee)' }
    metrics.deals = { table = 'sale', sql = 'COUNT(*)', filter = "sts IN ('S', 'P')" }
    metrics.basket = { table = 'sale', sql = 'SUM(line.qty) / COUNT(*)' }
    metrics.odd = { table = 'customer', sql = 'COUNT(*)', filter = "name = 'x''; DROP TABLE sale; --'" }"#;

/// Each line is a request, its tokens and its rows, between arrows.
fn expect_rows(bench: &Bench, cases: &str) {
    for case in cases.trim().lines() {
        let [request, tokens, rows] = Vec::from_iter(case.trim().split(" → "))[..] else {
            panic!("{case}")
        };
        let code = bench.render(request, tokens).code;
        let mut found = bench.rows(&code);
        found.sort();
        assert_eq!(found.join(" "), rows, "{request}: {code}");
    }
}

#[test]
fn words_become_their_codes() {
    let bench = Bench::new(STORE);
    expect_rows(
        &bench,
        "Shipped sales → SELECT @sale.id WHERE @sale.sts = <text> #Shipped </text> → 1 4
        sales that are void → SELECT @sale.id WHERE @sale.sts = <text> #void </text> → 2 6
        sales not void → SELECT @sale.id WHERE @sale.sts != <text> #void </text> → 1 3 4 5
        pending or cancelled → SELECT @sale.id WHERE @sale.sts IN ( <text> #pending </text> , <text> #cancelled </text> ) → 2 3 5
        like shipped → SELECT @sale.id WHERE @sale.sts CONTAINS <text> #shipped </text> → 1 4
        status P → SELECT @sale.id WHERE @sale.sts = <text> #P </text> → 3 5
        females → SELECT @customer.id WHERE @customer.sex = <text> #females </text> → 1 4
        women → SELECT @customer.id WHERE @customer.sex = 'F' → 1 4
        female customers → SELECT @customer.id WHERE @customer.sex = 1 → 1 4
        not female → SELECT @customer.id WHERE @customer.sex = 1 → 2 3 5",
    );
    let tokens = "SELECT @customer.id WHERE @customer.sex = <text> #male </text>";
    let rendered =
        bench.round_trip("male customers", "SELECT id FROM customer WHERE sex = 1", tokens);
    assert_eq!(
        (&*rendered.code, &*rendered.warnings),
        ("SELECT id FROM customer WHERE sex = 1", &[][..])
    );
    let tokens = "SELECT @sale.id WHERE @sale.sts = <text> #shipped </text>";
    bench.round_trip("S is for shipped sales", "SELECT id FROM sale WHERE sts = 'S'", tokens);
}

#[test]
fn a_default_filter_holds_wherever_its_table_is_read() {
    let bench = Bench::knowing(STORE, FILTERS);
    expect_rows(
        &bench,
        "customers → SELECT @customer.id → 1 3 4
        in Oslo or Rome → SELECT @customer.id WHERE @customer.city = <text> #Oslo </text> OR @customer.city = <text> #Rome </text> → 1 3 4
        sales of customers → SELECT @sale.id , @customer.name → 1|Ann 2|Ann 5|Ann 6|Ann
        sales of each → SELECT @customer.id , COUNT( @sale.id ) LEFT JOIN @sale GROUP BY @customer.id → 1|3 3|0 4|1
        without sales → SELECT @customer.id WHERE @customer.id NOT IN ( SELECT @sale.customer_id ) → 3
        sponsors → SELECT @customer.id , THROUGH @customer.sponsor_id @customer.name LEFT JOIN THROUGH @customer.sponsor_id → 1|Null 3|Null 4|Ann
        gone customers → SELECT @customer.id WHERE @customer.gone = TRUE → 2
        with a gone sponsor → SELECT @customer.id WHERE THROUGH @customer.sponsor_id @customer.gone = TRUE → 3
        share gone → SELECT PERCENT IF( @customer.gone = TRUE ) → 25
        fees and units → SELECT @customer.id , SUM( @sale.fee ) , SUM( @line.qty ) GROUP BY @customer.id → 1|6100|12 4|400|3",
    );
    let lifted = bench.render("gone", "SELECT @customer.id WHERE @customer.gone = TRUE");
    assert!(lifted.warnings[0].contains("customer.gone"), "{:?}", lifted.warnings);
    let tokens = "SELECT @customer.id , COUNT( @sale.id ) LEFT JOIN @sale GROUP BY @customer.id";
    let code = bench.render("sales of each", tokens).code;
    assert_eq!(bench.encode("sales of each", &code).unwrap(), tokens);
}

#[test]
fn only_a_query_for_the_hidden_rows_lifts_a_filter() {
    let file = "tables.customer.filter = 'id <> 5 AND sponsor_id IS NULL'
        tables.sale.filter = \"sts <> 'X'\"";
    expect_rows(
        &Bench::knowing(STORE, file),
        "without sales → SELECT COUNT(*) WHERE @customer.id NOT IN ( SELECT @sale.customer_id ) → 0
        number 5 → SELECT @customer.name WHERE @customer.id = #5 → Ed
        above 0 → SELECT @customer.name WHERE @customer.id > #0 → Ann
        not shipped → SELECT @sale.id WHERE @sale.sts != <text> #shipped </text> → 3 5 6
        share shipped → SELECT PERCENT IF( @sale.sts = <text> #shipped </text> ) → 40
        cancelled → SELECT @sale.id WHERE @sale.sts = <text> #cancelled </text> → 2
        statuses → SELECT DISTINCT @sale.sts → P R S
        sponsor of Cy → SELECT @customer.sponsor_id WHERE @customer.name = <text> #Cy </text> → 2",
    );
}

#[test]
fn a_metric_is_grouped_by_row_only_beside_the_name_of_a_row() {
    let staff = "CREATE TABLE staff(id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT, title TEXT, pay INT);
        INSERT INTO staff VALUES (1, 'Al', 'Fox', 'rep', 1), (2, 'Al', 'Fox', 'rep', 2)";
    expect_rows(
        &Bench::knowing(staff, "metrics.payroll = { table = 'staff', sql = 'SUM(pay)' }"),
        "by title → SELECT @staff.title , @staff.payroll → rep|3
        by first name → SELECT @staff.first_name , @staff.payroll → Al|3
        by person → SELECT @staff.first_name , @staff.last_name , @staff.payroll → Al|Fox|1 Al|Fox|2",
    );
}

#[test]
fn metrics_stand_anywhere_and_count_each_row_once() {
    let cases = "revenue → SELECT @line.revenue → 7400
        total revenue → SELECT SUM( @line.revenue ) → 7400
        revenue by city → SELECT @customer.city , @line.revenue GROUP BY @customer.city → Oslo|7070 Rome|330
        revenue by name → SELECT @customer.name , @line.revenue → Ann|300 Ann|7000 Bo|70 Cy|30
        best city → SELECT @customer.city ORDER BY @line.revenue DESC LIMIT 1 → Oslo
        cities over $50 → SELECT @customer.city WHERE @line.revenue > #50 → Oslo
        cities under $4 → SELECT @customer.city , @sale.postage GROUP BY @customer.city HAVING @line.revenue < #4 → Rome|700
        revenue in dollars → SELECT @line.revenue → 74
        both in dollars → SELECT @line.revenue , @sale.postage → 74|70
        all three → SELECT @customer.city , @line.revenue , @sale.postage , @sale.deals → Oslo|7070|6300|2 Rome|330|700|2
        deals with lines → SELECT @sale.deals WHERE @line.qty > 0 → 4
        deals per customer → SELECT @customer.id , @sale.deals → 1|1 2|1 3|1 4|1
        basket → SELECT @sale.basket → 2.833333
        average basket → SELECT AVG( @sale.basket ) → 2.833333
        odd → SELECT @customer.odd → 0
        share → SELECT @customer.city , SHARE OF TOTAL( @sale.postage ) GROUP BY @customer.city → Oslo|0.9 Rome|0.1
        running → SELECT YEAR_MONTH( @sale.placed ) , RUNNING TOTAL( @sale.postage , YEAR_MONTH( @sale.placed ) ) → 2024-01|6000 2024-02|6600 2024-03|7000
        average per city → SELECT AVG( PER( @line.revenue , @customer.city ) ) → 3700
        best of each city → SELECT @customer.city , @customer.id GROUP BY @customer.id ORDER BY @line.revenue DESC LIMIT 1 PER @customer.city → Oslo|1 Rome|4";
    expect_rows(&Bench::knowing(STORE, METRICS), cases);
    for dialect in ["postgres", "mysql"] {
        let bench = Bench::knowing(STORE, METRICS).speaking(dialect);
        for case in cases.lines().map(|case| Vec::from_iter(case.trim().split(" → "))) {
            bench.render(case[0], case[1]);
        }
    }
}

#[test]
fn a_metric_that_cannot_mean_one_thing_is_refused() {
    let bench = Bench::knowing(STORE, METRICS);
    for tokens in [
        "SELECT AVG( @line.revenue )",
        "SELECT MAX( @line.revenue )",
        "SELECT * ORDER BY @line.revenue",
        "SELECT COUNT(*) FROM @customer WHERE @line.revenue > #5",
        "SELECT @customer.city WHERE @line.revenue > #5 OR @customer.gone = TRUE",
    ] {
        let error = bench.try_render("over 5", tokens).unwrap_err();
        assert!(error.kind == ErrorKind::Refused && error.message.contains("revenue"), "{error}");
    }
}

#[test]
fn a_formula_is_its_metric_where_the_request_names_that() {
    let bench = Bench::knowing(STORE, METRICS);
    let code = "SELECT c.city, SUM(CASE WHEN s.sts <> 'X' THEN l.qty * l.price END) AS r FROM line l \
        JOIN sale s ON s.id = l.sale_id JOIN customer c ON c.id = s.customer_id GROUP BY 1 ORDER BY r";
    let tokens =
        "SELECT @customer.city , @line.revenue GROUP BY @customer.city ORDER BY @line.revenue";
    let rendered = bench.round_trip("Turnover by city", code, tokens);
    assert!(rendered.code.contains(" AS revenue FROM"), "{}", rendered.code);
    assert_eq!(bench.encode("revenues", &rendered.code).unwrap(), tokens);
    bench.round_trip(
        "deals",
        "SELECT COUNT(*) FILTER (WHERE sts IN ('S', 'P')) FROM sale",
        "SELECT @sale.deals",
    );
    bench.round_trip("total fee", "SELECT SUM(fee) FROM sale", "SELECT SUM( @sale.fee )");
}

#[test]
fn a_declared_unit_converts_amounts() {
    expect_rows(
        &Bench::knowing(STORE, METRICS),
        "fees over $50 → SELECT @sale.id WHERE @sale.fee > #50 → 1
        fees over 350 cents → SELECT @sale.id WHERE @sale.fee > #350 → 1 5",
    );
    let priced =
        "CREATE TABLE t(price_cents INT /* Price in USD */); INSERT INTO t VALUES (99), (5000)";
    expect_rows(
        &Bench::new(priced),
        "over $40 → SELECT @t.price_cents WHERE @t.price_cents > #40 → 5000",
    );
}

#[test]
fn a_model_that_spells_is_told_what_is_declared_and_held_to_the_filters() {
    let bench = Bench::knowing(STORE, &format!("{FILTERS}{METRICS}"));
    let rules = bench.grammar.text().unwrap();
    let request = bench.request("revenue");
    let listed = Vec::from_iter(0..bench.source.catalog().entities.len());
    let prompt = rules.prompt(&request, &listed, Reader::Stock).unwrap();
    for told in
        ["'S' is shipped", "sale.fee: in cents", "SUM(qty * price)", "rows where hidden = 0"]
    {
        assert!(prompt.contains(told), "{prompt}");
    }
    let mut options = ChatOptions::default();
    options.shows_values = false;
    let sent = rules.chat(&request, &listed, options).unwrap().user;
    assert!(sent.contains("in cents") && !sent.contains("shipped"), "{sent}");
    assert!(
        rules.accept(&request, "SELECT id FROM sale").unwrap_err().message.contains("hidden = 0")
    );
    rules.accept(&request, "SELECT id FROM sale WHERE hidden = 0").unwrap();
}
