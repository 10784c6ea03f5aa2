// Made-up readings, the same on every run.

function* randomBelow(limit) {
  for (let state = 1; ; ) yield (state = (state * 48271) % 2147483647) % limit;
}

function table(header, count, row) {
  const numbers = randomBelow(500);
  const next = () => Number(numbers.next().value) + 1;
  return [header, ...Array.from({ length: count }, () => row(next).join(","))].join("\n") + "\n";
}

/** No formula is exact on these, so a search goes on for long. */
export const NOISE = table("a,b,c,result", 200, (next) => {
  const a = next();
  return [a, next(), next(), 40 * a + next() * next() % 97];
});

export const MANY_HITS_FORMULA = "base = 100 * attack // (armour + 100)\ndamage = floor(base * (if crit then 1.5 else 1))";

export const manyHits = (count) => table("attack,armour,crit,damage", count, (next) => {
  const attack = next();
  const armour = next();
  const isCritical = next() % 4 === 0;
  return [attack, armour, isCritical ? "yes" : "no", Math.floor(Math.floor((100 * attack) / (armour + 100)) * (isCritical ? 1.5 : 1))];
});
