//! The mask admits only what compiles, and never leads nowhere.

use std::collections::HashSet;

use namebound_entity::{ErrorKind, Language, Request, Token};
use namebound_sql::Sql;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::bench::{Bench, SHOP};

const REQUEST: &str = "top 3 or -2.5 million o'clock 2024-01-31 in March 5-9 100%";

#[test]
fn a_wrong_last_token_is_masked() {
    let shop = Bench::new(SHOP);
    let request = shop.request(REQUEST);
    for (prefix, wrong) in [
        ("SELECT", "@sale"),
        ("SELECT COUNT(*) FROM", "@sale.id"),
        ("SELECT COUNT(*)", "<end>"),
        ("SELECT COUNT(*)", "LIMIT 1"),
        ("SELECT @sale.id", ")"),
        ("SELECT SUM( @sale.id", "<end>"),
        ("SELECT SUM(", "MAX("),
        ("SELECT @sale.id", "HAVING"),
        ("SELECT @sale.id WHERE", "COUNT(*)"),
        ("SELECT @sale.id GROUP BY", "SUM("),
        ("SELECT @sale.id ORDER BY", "COUNT(*)"),
        ("SELECT @sale.id ORDER BY 2", "<end>"),
        ("SELECT @sale.id ORDER BY @sale.id", "WHERE"),
        ("SELECT @sale.id ORDER BY @sale.id", "UNION"),
        ("SELECT @sale.id VIA", "@sale.quantity"),
        ("SELECT @sale.id ON @sale.id", "@sale.quantity"),
        ("SELECT @sale.id UNION SELECT @product.id", ","),
        ("SELECT @sale.id , @sale.sold UNION SELECT @product.id", "<end>"),
        ("SELECT @sale.id WHERE @sale.id IN ( SELECT @product.id", ","),
        ("SELECT @sale.id WHERE @sale.id =", "#top"),
        ("SELECT @sale.id WHERE @sale.id =", "#March"),
        ("SELECT @sale.id WHERE @sale.id =", "#2024-01-31"),
        ("SELECT @sale.id WHERE @sale.id =", "OUTER"),
        ("SELECT @sale.id WHERE @sale.id = <text>", "</text>"),
        ("SELECT @sale.id WHERE @sale.id = <text> #top", "#or"),
        ("SELECT @sale.id LIMIT", "#2.5"),
        ("FROM ( SELECT @sale.id ) SELECT", "@sale.sold"),
        ("SELECT ( ( ( ( ( ( ( (", "("),
    ] {
        let tokens = shop.force(&request, prefix).unwrap_or_else(|| panic!("{prefix}"));
        let mask = shop.grammar.allowed(&request, &tokens).unwrap();
        assert!(
            mask.tokens().all(|token| shop.spell(&request, token) != wrong),
            "{prefix} {wrong}"
        );
    }
}

#[test]
fn tokens_out_of_range_are_an_error_and_not_a_panic() {
    let shop = Bench::new(SHOP);
    let request = shop.request(REQUEST);
    for stray in
        [Token::Keyword(usize::MAX), Token::Entity(usize::MAX), Token::Word(usize::MAX), Token::End]
    {
        let tokens = [shop.force(&request, "SELECT").unwrap()[0], stray];
        assert_eq!(shop.grammar.allowed(&request, &tokens).unwrap().tokens().count(), 0);
        assert_eq!(shop.grammar.render(&request, &tokens).unwrap_err().kind, ErrorKind::Invalid);
    }
}

/// Draws tokens from the mask: freely at first, and then whatever leads to the end.
fn walk(bench: &Bench, request: &Request, random: &mut StdRng) -> Vec<Token> {
    const CLOSERS: [&str; 8] =
        ["<end>", "</text>", ")", "END", "THEN", "IS NULL", "FROM", "SELECT"];
    const OPENERS: [&str; 8] =
        ["SELECT", "(", "IN (", "WHERE", "OUTER", "GROUP BY", "HAVING", "ORDER BY"];
    let free = random.random_range(2..40);
    let mut tokens = Vec::new();
    loop {
        let mask = bench.grammar.allowed(request, &tokens).unwrap();
        let spelled = mask.tokens().map(|token| (token, bench.spell(request, token)));
        let choices: Vec<_> = spelled.filter(|(_, text)| text != "<val>").collect();
        let weight = |(token, text): &(Token, String)| match token {
            _ if tokens.len() >= free && CLOSERS.contains(&text.as_str()) => 5000,
            Token::Entity(_) if tokens.len() >= free => 200,
            _ if tokens.len() >= free && [",", "AND"].contains(&text.as_str()) => 50,
            Token::End => 1,
            _ if OPENERS.contains(&text.as_str()) => 30,
            _ if CLOSERS.contains(&text.as_str()) => 8,
            _ => 2,
        };
        let Ok(&(token, _)) = choices.choose_weighted(random, weight) else {
            panic!("a dead end after {}", bench.spell_all(request, &tokens));
        };
        if token == Token::End {
            return tokens;
        }
        tokens.push(token);
    }
}

#[test]
fn random_walks_through_the_mask_end_in_sql_that_compiles() {
    let mut random = StdRng::seed_from_u64(1);
    let mut used = HashSet::new();
    for (script, text, walks) in [
        (SHOP, REQUEST, 1000),
        (r#"CREATE TABLE "order"("group")"#, "", 200),
        ("CREATE TABLE t(id, value1); CREATE TABLE other(id, t_id); CREATE TABLE u(id)", "1", 300),
    ] {
        let bench = Bench::new(script);
        let request = bench.request(text);
        for _ in 0..walks {
            let tokens = walk(&bench, &request, &mut random);
            let code = bench.grammar.render(&request, &tokens).unwrap().code;
            let notation = bench.spell_all(&request, &tokens);
            assert_eq!(bench.grammar.check(&code), Ok(()), "{notation}\n{code}");
            used.extend(tokens);
        }
    }
    let keywords = Sql.keywords().iter().enumerate();
    let unused = keywords.filter(|(index, _)| !used.contains(&Token::Keyword(*index)));
    let unused: Vec<_> = unused.map(|(_, keyword)| &keyword.text).collect();
    assert!(unused.len() <= 4, "the walks never reached {unused:?}");
}
