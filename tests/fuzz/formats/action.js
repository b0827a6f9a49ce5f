window.BENCHMARK_DATA = {"lastUpdate": 1, "entries": {"Shop": [
 {"tool": "customBiggerIsBetter", "benches": [{"name": "score", "unit": "points", "value": 1}]},
 {"tool": "customBiggerIsBetter", "benches": [{"name": "score", "unit": "points", "value": 2}]}]}}
