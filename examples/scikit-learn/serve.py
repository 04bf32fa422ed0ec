import csv, json, sys
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

texts, labels = zip(*list(csv.reader(open("intents.csv", encoding="utf-8")))[1:])
model = make_pipeline(TfidfVectorizer(), LogisticRegression(alpha=0.05)).fit(texts, labels)
for line in sys.stdin:
    rows = model.predict_proba(json.loads(line)["texts"]).tolist()
    print(json.dumps([dict(zip(model.classes_, row)) for row in rows]), flush=True)
