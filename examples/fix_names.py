# Databricks notebook source
# MAGIC %md
# MAGIC # Find the names that a model gets wrong, and fix them
# MAGIC First install the wheel from a volume, with `%pip install` in a cell of its own. Use dedicated compute: the
# MAGIC model does not fit serverless memory. `output` is a folder on a volume. `source` and `target` are the two sides
# MAGIC of your translation memory; for one file such as a TMX, give `input` instead.

# COMMAND ----------

import entaug

WIDGETS = {
    "source": "",
    "target": "",
    "input": "",
    "source_lang": "en",
    "target_lang": "fr",
    "model": "google-t5/t5-small",
    "tagger": "auto",
    "output": "",
    "sentence": "Winter Crown is a good book.",
}
for name, default in WIDGETS.items():
    dbutils.widgets.text(name, default)
settings = {name: dbutils.widgets.get(name) for name in WIDGETS}
output, sentence = settings.pop("output"), settings.pop("sentence")

# COMMAND ----------

# MAGIC %md
# MAGIC ## 1. Which names are wrong?
# MAGIC The report opens with them. Delete from `missed.tsv` any row that is wrong itself.

# COMMAND ----------

found = entaug.find(spark, **settings, output=f"{output}/found")
missed = f"{output}/found/{found.manifest['path']}/missed.tsv"
displayHTML(found.report)

# COMMAND ----------

# MAGIC %md
# MAGIC ## 2. Fix them today, with a glossary

# COMMAND ----------

languages = {name: settings[name] for name in ("source_lang", "target_lang")}
print(entaug.Translator(settings["model"], dictionary=missed, **languages).translate([sentence]))

# COMMAND ----------

# MAGIC %md
# MAGIC ## 3. Fix them for good
# MAGIC The model trains on the driver, on its GPU if it has one.

# COMMAND ----------

tuned = entaug.finetune(**settings, teach=missed, output=f"{output}/tuned")
print(entaug.Translator(tuned["folder"]).translate([sentence]))
