# Databricks notebook source
# MAGIC %md
# MAGIC # Augment a parallel corpus with entaug
# MAGIC First install the wheel from a volume, with `%pip install` in a cell of its own.
# MAGIC Give a table, or two files. `output` is a folder on a volume. A blank widget keeps its default.

# COMMAND ----------

import entaug

WIDGETS = {
    "table": "",
    "order_by": "",
    "source": "",
    "target": "",
    "source_lang": "zh",
    "target_lang": "en",
    "dictionary": "",
    "model": "",
    "budget": "0.1",
    "output": "",
}
for name, default in WIDGETS.items():
    dbutils.widgets.text(name, default)

# COMMAND ----------

result = entaug.augment(spark, **{name: dbutils.widgets.get(name) for name in WIDGETS})
displayHTML(result.report)

# COMMAND ----------

display(result.entities.orderBy("written", ascending=False))

# COMMAND ----------

display(result.synthetic.limit(50))
