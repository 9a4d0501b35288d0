<?xml version="1.0" encoding="UTF-8"?>
<article>
  <title>Seeded rye bread</title>
  <date>2025-01-18</date>
  <para>A dark, moist loaf that keeps for a week and is best sliced thinly and eaten with cold butter. Rye flour has little gluten, so the dough is more like mortar than anything you could knead.</para>
  <para>The night before, mix 100 grams of sourdough starter with 200 grams each of rye flour and water. Soak a cup of cracked grain and linseed in another bowl. Next day, combine the two with 250 grams more flour, a spoonful of treacle and 12 grams of salt.</para>
  <para>Scrape the dough into a greased tin and let it rise until small holes appear on top. Bake for an hour, starting in a hot oven and turning it down after fifteen minutes. Wrap the bread in a cloth and wait a full day before cutting, or the crumb will be gummy.</para>
</article>
