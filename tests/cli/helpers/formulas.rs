//! Formulas that the tests of several commands use.

pub const HIT: &str = "roll = random(85..100); hit = floor(base * roll / 100)";
pub const CRITICAL: &str = "critical = floor(hit * (if happens(1/24) then 1.5 else 1))";

pub const TABLES: [(&str, &str); 2] = [
    ("chart.csv", ",Fire,Water,Grass\nFire,0.5,1/2,2\nWater,2,0.5,0.5\nGrass,0.5,2,0.5\n"),
    ("curve.csv", "level,bonus\n1,10\n20,48\n50,60\n"),
];

/// Formulas that use bits, lists, records and the `TABLES`. Each comes with what `y` is where `x` is 3.
pub const WORKED_FORMULAS: &[(&str, &str)] = &[
    ("y = shift_right(xor(38, 7719), x)", "960"),
    ("y = u32(0x343FD * x + 0x269EC3) + 0b101", "3173055"),
    ("y = bit_and(-x, 255) + bit_or(x, 8) + shift_left(x, 70) // 2 ^ 70", "267"),
    ("y = i8(100 * x) + i64(2 ^ 63 + x) + u64(-x) - 2 ^ 63", "44"),
    ("y = floor(9 * sin(x * pi())) + floor(9 * cos(pi() / 2)) + 4 * atan2(x, x) / pi() + sin(750 * pi() / 180)", "1.5"),
    ("y = sort([5, x, 4])[1] * 10 + reverse([5, x, 4])[1]", "34"),
    ("y = sum(a * b for a in 1..x for b in a..x if b != 2)", "19"),
    ("y = significant(12345.678 * x, 3) + significant(x / 700, 2)", "37000.0043"),
    ("y = round(sin(pi() / 2 / x) + cos(pi() / x) + tan(pi() / 4) + log2(2 ^ x) + atan2(x, x) / pi(), 6)", "5.25"),
    ("table chart = \"chart.csv\" by attacker; y = x * chart[\"grass\"][if x == 3 then \"WATER\" else \"Fire\"]", "6"),
    ("table curve = \"curve.csv\" by level; y = bracket(curve, 10 * x).bonus + bracket(curve, 17 + x).bonus", "96"),
    ("table curve = \"curve.csv\" by level; y = sum(interpolate(curve.bonus, k * x) for k in [0, 1, 100])", "84"),
    // A shield soaks hits before health does.
    ("take(now, hit) = { shield = max(0, now.shield - hit), health = now.health - max(0, hit - now.shield) }
      y = fold({ health = 90, shield = 20 }, take, [15, 10, x]).health", "82"),
    // pyfa-org/Pyfa, issue 1275
    ("bonuses = reverse(sort([0.3375, 0.6, 0.2 * x]))
      y = round(93.75 * product(1 + bonuses[i] * exp(-((i - 1) / 2.67) ^ 2) for i in 1..count(bonuses)), 2)", "272.17"),
    ("sort = x; pi = 2; unknown = 4; since = 1; previous(v) = v; y = sort + pi + unknown + previous(since)", "10"),
    ("unknown x in 1..9; y = 2 * x", "6"),
    ("x = since(stars == 5); y = 2 * x", "6"),
];
