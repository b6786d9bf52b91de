//! The shortlist, which needs no weights.

use std::collections::BTreeSet;

use namebound_entity::{Catalog, Entity, EntityId, Likeness, Link, Request, ValueMatch};
use namebound_search::{Embed, Shortlist, Shortlister};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

const SPELLING: Embed = &|_| Ok(None);

/// A pronounceable word, and another for each number.
fn word(number: usize) -> String {
    let syllables = ["ka", "lo", "mu", "ri", "zo", "pa", "vu", "ni", "go", "ba"];
    format!("{number:04}").bytes().map(|digit| syllables[usize::from(digit - b'0')]).collect()
}

/// Adds `table: column column>table`, where a column after `>` links to that table's first.
fn add(catalog: &mut Catalog, line: &str) {
    let (name, columns) = line.split_once(':').unwrap();
    let table = catalog.push(Entity::new("table", name));
    for column in columns.split_whitespace() {
        let (name, target) = column.split_once('>').unwrap_or((column, ""));
        let mut column = Entity::new("column", name);
        column.parent = Some(table);
        column
            .links
            .extend((!target.is_empty()).then(|| Link::new("key", id(catalog, target) + 1)));
        catalog.push(column);
    }
}

fn id(catalog: &Catalog, name: &str) -> EntityId {
    (0..catalog.entities.len()).find(|&id| catalog.qualified_name(id) == name).expect(name)
}

/// Some tables after a hundred others.
fn crowded(lines: &[&str]) -> Catalog {
    let mut catalog = Catalog::new("any");
    (0..100).for_each(|at| add(&mut catalog, &format!("{}: id name {}", word(at), word(at + 100))));
    lines.iter().for_each(|line| add(&mut catalog, line));
    catalog
}

fn lists(catalog: &Catalog, request: &Request, embed: Embed) -> Vec<Shortlist> {
    Shortlister::new(catalog, embed).unwrap().shortlists(catalog, request, embed).unwrap()
}

fn names(catalog: &Catalog, ids: &[EntityId]) -> BTreeSet<String> {
    ids.iter().map(|&id| catalog.qualified_name(id)).collect()
}

fn first(catalog: &Catalog, text: &str) -> BTreeSet<String> {
    names(catalog, &lists(catalog, &Request::new(text), SPELLING)[0].entities)
}

/// Flat, nested, wide and densely linked catalogs, with names that repeat or have no words.
fn random_catalog(random: &mut StdRng) -> Catalog {
    let mut catalog = Catalog::new("any");
    let count = random.random_range(1..900);
    let [roots, nesting, linking] = [[1.0, 0.1, 0.003], [0.0, 0.0, 0.05], [0.0, 0.05, 0.6]]
        .map(|chances| chances[random.random_range(0..3)]);
    let mut holder = 0;
    for id in 0..count {
        let words = (0..random.random_range(0..4)).map(|_| word(random.random_range(0..60)));
        let mut entity = Entity::new("thing", Vec::from_iter(words).join("_"));
        if id == 0 || random.random_bool(roots) {
            holder = id;
        } else {
            entity.parent = Some(holder);
            holder = if random.random_bool(nesting) { id } else { holder };
        }
        entity.aliases.extend(random.random_bool(0.1).then(|| word(random.random_range(0..60))));
        while random.random_bool(linking) {
            entity.links.push(Link::new("key", random.random_range(0..count)));
        }
        catalog.push(entity);
    }
    catalog
}

#[test]
fn every_shortlist_is_a_small_sound_catalog() {
    for seed in 0..200 {
        let mut random = StdRng::seed_from_u64(seed);
        let catalog = random_catalog(&mut random);
        let words = (0..random.random_range(0..70)).map(|_| word(random.random_range(0..90)));
        let text = format!("{} é ?", Vec::from_iter(words).join(" "));
        let stored = random.random_range(0..catalog.entities.len());
        let values = vec![ValueMatch::new(stored, 0..1, "x", Likeness::Exact)];
        let request = Request::new(text).with_values(values);
        let found = lists(&catalog, &request, SPELLING);
        assert_eq!(found, lists(&catalog, &request, SPELLING), "seed {seed}");
        assert!(found.is_sorted_by(|left, right| left.share >= right.share), "seed {seed}");
        let total: f32 = found.iter().map(|list| list.share).sum();
        assert!((total - 1.0).abs() < 1e-4, "seed {seed}");
        let parents = BTreeSet::from_iter(catalog.entities.iter().filter_map(|it| it.parent));
        for Shortlist { entities, scope, lead, .. } in &found {
            assert!(entities.len() <= Shortlist::LARGEST && entities.contains(lead), "seed {seed}");
            assert!(entities.iter().all(|id| scope.contains(id)), "seed {seed}");
            for ids in [entities, scope] {
                assert!(ids.is_sorted_by(|left, right| left < right), "seed {seed}");
                let mut parents = ids.iter().filter_map(|&id| catalog.entities[id].parent);
                assert!(parents.all(|parent| ids.contains(&parent)), "seed {seed}");
            }
            let members = entities.iter().filter(|id| !parents.contains(id));
            let holders =
                BTreeSet::from_iter(members.filter_map(|&id| catalog.entities[id].parent));
            for (id, entity) in catalog.entities.iter().enumerate() {
                let is_sibling = entity.parent.is_some_and(|parent| holders.contains(&parent));
                assert!(!is_sibling || parents.contains(&id) || scope.contains(&id), "seed {seed}");
            }
        }
    }
}

#[test]
fn two_named_tables_bring_the_keys_of_the_path_between_them() {
    for seed in 0..60 {
        let mut random = StdRng::seed_from_u64(seed);
        let mut catalog = crowded(&[]);
        let mut path = vec!["glacier".to_owned()];
        path.extend((0..random.random_range(0..3)).map(|at| word(300 + at)));
        path.push("orchid".into());
        for (at, table) in path.iter().enumerate() {
            let filler = (0..random.random_range(0..200)).map(|at| word(1000 + at));
            let key = path[..at].last().map(|last| format!("up>{last}")).unwrap_or_default();
            add(&mut catalog, &format!("{table}: id {} {key}", Vec::from_iter(filler).join(" ")));
        }
        for at in 0..random.random_range(0..150) {
            let hub = &path[random.random_range(0..path.len())];
            add(&mut catalog, &format!("{}: id other>{hub}", word(400 + at)));
        }
        let listed = first(&catalog, "Which orchids grow near glaciers?");
        for pair in path.windows(2) {
            let keys = [format!("{}.id", pair[0]), format!("{}.up", pair[1])];
            assert!(keys.iter().all(|key| listed.contains(key)), "seed {seed}: {listed:?}");
        }
    }
}

#[test]
fn a_wide_table_lists_the_columns_that_are_asked_for_and_keeps_the_rest_in_scope() {
    let filler = Vec::from_iter((1000..1500).map(word)).join(" ");
    let catalog = crowded(&[&format!("probe: {filler} SurfaceArea lifespan wing_qty")]);
    let request = Request::new("surface area, life span and wing quantity of probes");
    let list = &lists(&catalog, &request, SPELLING)[0];
    let listed = names(&catalog, &list.entities);
    for name in ["probe", "probe.SurfaceArea", "probe.lifespan", "probe.wing_qty"] {
        assert!(listed.contains(name), "{name}");
    }
    assert_eq!((listed.len(), list.scope.len()), (Shortlist::LARGEST, 504));
}

#[test]
fn neighbours_and_stored_values_tell_lookalikes_apart() {
    let catalog = crowded(&["member: id city", "members: id city", "loan: id who>members"]);
    assert!(!first(&catalog, "members with a loan").contains("member"));
    for table in ["member", "members"] {
        let found =
            ValueMatch::new(id(&catalog, &format!("{table}.city")), 2..3, "Oslo", Likeness::Exact);
        let request = Request::new("members in Oslo").with_values(vec![found]);
        let best = &lists(&catalog, &request, SPELLING)[0];
        assert!(best.lead == id(&catalog, table) && best.share > 0.9, "{best:?}");
    }
    assert!(lists(&catalog, &Request::new("How many members?"), SPELLING)[0].share < 0.7);
}

#[test]
fn an_embedding_finds_a_synonym() {
    let catalog = crowded(&["physician: id name ward"]);
    let embed: Embed = &|word| {
        let is_medical = ["doctors", "physician"].contains(&word);
        Ok(Some(vec![f32::from(is_medical), f32::from(word == "name")]))
    };
    assert!(!first(&catalog, "all doctors").contains("physician"));
    assert_eq!(
        lists(&catalog, &Request::new("all doctors"), embed)[0].lead,
        id(&catalog, "physician")
    );
}
