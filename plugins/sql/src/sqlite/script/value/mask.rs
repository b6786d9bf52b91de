//! The masks by which `TO_DATE` and `STR_TO_DATE` read a date, and `TO_CHAR` and `DATE_FORMAT`
//! write one.

use jiff::civil::{DateTime, Time};

use super::time::{self, Moment};
use crate::calendar;
use crate::lexer::Flavor;

/// Oracle's and PostgreSQL's fields, the longer first, with their `strftime` directives.
const NAMED: &str = "YYYY=%Y RRRR=%Y YY=%y RR=%y MONTH=%B Month=%B MON=%b Mon=%b MM=%m DDD= DD=%d \
    HH24=%H HH12=%I HH=%I MI=%M SSSS= SS=%S FF9=%f FF6=%f FF3=%f FF=%f US=%f MS=%f AM=%p PM=%p \
    TZH:TZM=%z TZR=%z X=.";
/// MySQL's.
const MARKED: &str = "%Y=%Y %y=%y %M=%B %b=%b %m=%m %c=%-m %d=%d %e=%-d %H=%H %k=%-H %h=%I %I=%I \
    %l=%-I %i=%M %S=%S %s=%S %f=%6f %p=%p %T=%H:%M:%S %W=%A %a=%a %j=%j %%=%%";

/// The mask as a `strftime` format, if it has only known fields.
fn format(mask: &str, flavor: Flavor) -> Option<String> {
    let is_marked = flavor == Flavor::MySql;
    let fields = if is_marked { MARKED } else { NAMED }.split(' ');
    let mut format = String::new();
    let mut rest = mask;
    while let Some(first) = rest.chars().next() {
        let fits = |name: &str| match rest.get(..name.len()) {
            Some(start) => start == name || !is_marked && start.eq_ignore_ascii_case(name),
            None => false,
        };
        let field = fields.clone().filter_map(|it| it.split_once('=')).find(|it| fits(it.0));
        rest = match field {
            Some((_, "")) => return None,
            Some((name, directive)) => {
                format += directive;
                &rest[name.len()..]
            }
            None if first == '"' && !is_marked => {
                let (quoted, after) = rest[1..].split_once('"')?;
                format += &quoted.replace('%', "%%");
                after
            }
            None if first == '%' || first.is_alphabetic() && !is_marked => return None,
            None => {
                format.push(first);
                &rest[first.len_utf8()..]
            }
        };
    }
    Some(format)
}

pub(crate) fn write(civil: DateTime, mask: &str, flavor: Flavor) -> Option<String> {
    let mut format = format(mask, flavor)?;
    if flavor != Flavor::MySql {
        // These are padded or cut by rules of their own.
        if ["%B", "%f", "%z"].iter().any(|it| format.contains(it)) || mask.contains("mon") {
            return None;
        }
        if mask.contains("MON") {
            format = format.replace("%b", "%^b");
        }
    }
    jiff::fmt::strtime::format(format, civil).ok()
}

/// As on the servers, any mark may stand between two fields, and the time may be left out.
pub(crate) fn read(text: &str, mask: &str, flavor: Flavor) -> Option<Moment> {
    let format = format(mask, flavor)?;
    let mut rest = text.trim();
    let mut year = None;
    let mut month = 1;
    let mut day = 1;
    let mut clock = [0; 3];
    let mut fraction = 0;
    let mut zone = None;
    let fields = format.split('%').skip(1);
    for field in fields.filter_map(|it| it.trim_start_matches(['-', '6']).chars().next()) {
        if field == 'z' {
            zone = Some(time::zone(std::mem::take(&mut rest).trim())?);
            continue;
        }
        let may_be_name = matches!(field, 'm' | 'b' | 'B' | 'p' | 'a' | 'A');
        rest = rest.trim_start_matches(|c: char| {
            !(c.is_ascii_digit() || may_be_name && c.is_ascii_alphabetic())
        });
        if rest.is_empty() {
            break;
        }
        let is_name = rest.starts_with(char::is_alphabetic);
        let widest = match field {
            'y' if rest.bytes().all(|byte| byte.is_ascii_digit()) && rest.len() == 4 => 4,
            _ if is_name || field == 'f' => usize::MAX,
            'Y' => 4,
            _ => 2,
        };
        let is_same =
            |byte: &u8| if is_name { byte.is_ascii_alphabetic() } else { byte.is_ascii_digit() };
        let value;
        (value, rest) = rest.split_at(rest.bytes().take(widest).take_while(is_same).count());
        match field {
            'Y' | 'y' => year = Some(year_of(value, mask, flavor)?),
            'm' | 'b' | 'B' if is_name => month = calendar::month(value)? as i8,
            'm' => month = value.parse().ok()?,
            'd' => day = value.parse().ok()?,
            'H' | 'I' => clock[0] = value.parse().ok()?,
            'M' => clock[1] = value.parse().ok()?,
            'S' => clock[2] = value.parse().ok()?,
            'f' => fraction = time::nanoseconds(value)?,
            'p' => clock[0] = time::hour_of_half(clock[0], value),
            'a' | 'A' => {}
            _ => return None,
        }
    }
    let time = Time::new(clock[0], clock[1], clock[2], fraction).ok()?;
    let civil = jiff::civil::Date::new(year?, month, day).ok()?.to_datetime(time);
    let has_time = format.contains(['H', 'I']);
    (rest.is_empty() || flavor != Flavor::Oracle).then_some(Moment { civil, has_time, zone })
}

fn year_of(digits: &str, mask: &str, flavor: Flavor) -> Option<i16> {
    let year = digits.parse().ok()?;
    let mask = mask.to_ascii_uppercase();
    Some(match flavor {
        _ if digits.len() > 2 || mask.contains("YYYY") => year,
        Flavor::Oracle if mask.contains("YY") => 2000 + year,
        _ => time::full_year(year, flavor),
    })
}
