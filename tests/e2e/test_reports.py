"""The reports as their readers get them: through a browser, a Markdown renderer, a CSV reader."""

import csv
import json
import os
import re
import runpy
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

REPORTS = Path(__file__).parents[1] / "reports"
samples = runpy.run_path(str(REPORTS / "samples.py"))

# Every payload holds EVIL wherever it would take effect.
HOSTILE = [
    '=EVIL(1) <img src=EVIL> </td></template><script>EVIL</script> "\'><EVIL>',
    "`touch EVIL` ``` @EVIL ` #EVIL | \\| *EVIL* _EVIL_ :EVIL: $EVIL$ ~~EVIL~~ &EVIL; \\",
    "::error::EVIL\n::EVIL:: ##[EVIL]\r\n\nsystem 'touch EVIL'\n# `a`@EVIL `` \x1b[2J",
    "- [EVIL](https://EVIL.example) ![EVIL](x) www.EVIL.example <!-- %n%s%EVIL \u202e \uffff",
]
CHOICES = {"kind", "verdict", "finding", "better"}


def with_text(value, text):
    """Puts `text` into every string that is not one of a few fixed words."""
    if isinstance(value, dict):
        return {key: item if key in CHOICES or item == "ns" else with_text(item, text)
                for key, item in value.items()}
    if isinstance(value, list):
        return [with_text(item, text) for item in value]
    return text + value if isinstance(value, str) else value


def render(project, result, **options):
    project.write({"in.json": json.dumps(result)})
    run = project.perfgate("report", "in.json", **options)
    assert run.code in (0, 1), run
    return run


def hostile_result(name, text):
    result = with_text(json.loads((REPORTS / f"golden/{name}.json").read_text()), text)
    for case in result["cases"]:
        for axis in case.get("axes", []):
            case["name"] = case["name"].replace(
                f"/{axis['name'][len(text):]}={axis['value'][len(text):]}",
                f"/{axis['name']}={axis['value']}")
    return result


class Outline(HTMLParser):
    """The tags of some HTML, and its text outside code."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.prose, self.depth = set(), "", 0
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.depth += tag == "code"

    def handle_endtag(self, tag):
        self.depth -= tag == "code"

    def handle_data(self, data):
        self.prose += "" if self.depth else data


@pytest.mark.parametrize("text", HOSTILE, ids=["html", "markdown", "log", "links"])
@pytest.mark.parametrize("name", ["check", "run", "bisect", "baseline"])
def test_text_stays_text(empty_project, name, text):
    run = render(empty_project, hostile_result(name, text))

    assert "gnuplot" not in run.stderr
    assert not re.search(r"^\s*::|##\[|[\x1b\r\u202e]", run.stdout, re.M)
    for chart in run.out.glob("*.svg"):
        assert not [node for node in ElementTree.parse(chart).iter() if "EVIL" in node.tag]
    for table in ("report.csv", "rounds.csv"):
        header, *rows = csv.reader(run.report(table).splitlines())
        assert all(len(row) == len(header) and row[0].strip()[0] not in "=+-@" for row in rows)
    assert json.loads(run.report("trace.json"))["traceEvents"]
    assert not {"evil", "iframe"} & Outline(run.report("index.html")).tags
    assert run.report("index.html").count("<script") == 1

    extensions = "-e table -e autolink -e strikethrough -e footnotes --unsafe".split()
    comment = Outline(subprocess.check_output(["cmark-gfm", *extensions, run.out / "report.md"],
                                              text=True))
    assert comment.tags <= set("h3 h4 p blockquote strong ul li table thead tbody tr th td code "
                               "pre details summary sub".split())
    assert not re.search(r"[@#:$*_&\[<]EVIL|//EVIL|\.EVIL", comment.prose)


def test_gnuplot_draws_a_name_and_does_not_run_it(empty_project):
    result = samples["check"](3)
    result["cases"][1]["name"] = name = "`echo ran` BM_a<b> 100%d \"' µ"
    chart = ElementTree.parse(render(empty_project, result).out / "chart.svg")
    assert name in "".join(chart.getroot().itertext())


def test_without_gnuplot_the_other_reports_come(empty_project):
    run = render(empty_project, samples["check"](3), env={"PATH": "/nonexistent"}, expect=1)
    assert "gnuplot" in run.stderr and "regressed" in run.stdout
    assert {"report.md", "report.csv", "index.html"} <= set(os.listdir(run.out))
    assert not list(run.out.glob("*.svg"))


def test_a_check_writes_every_report_and_hides_them_from_git(project):
    project.commit(costs={"a": 1200, "b": 2000})
    run = project.perfgate("check", expect=1)

    assert project.git("status", "--porcelain") == ""
    rows = {row["name"]: row for row in csv.DictReader(run.report("report.csv").splitlines())}
    assert {name: row["verdict"] for name, row in rows.items()} == run.verdicts
    rounds = [row for row in csv.DictReader(run.report("rounds.csv").splitlines())
              if (row["name"], row["metric"]) == ("s/work/case=a", "time")]
    assert len(rounds) == len(run.cases["s/work/case=a"]["head"]["rounds"])
    assert any(event["ph"] == "X" for event in json.loads(run.report("trace.json"))["traceEvents"])
    assert "s/work/case=a" in run.report("chart.svg")


@pytest.fixture(scope="module")
def browser():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless disable-gpu disable-quic no-first-run disable-background-networking "
                 "disable-component-update disable-sync disable-dev-shm-usage").split():
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


def visit(browser, run, width=1280, scheme="light"):
    screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia",
                            {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
    browser.get((run.out / "index.html").as_uri())
    assert browser.get_log("browser") == []


def case_names(browser):
    return browser.execute_script("""
        return [...document.querySelector("input + div tbody").rows]
            .filter((row) => row.querySelector("template")).map((row) => row.cells[0].innerText)""")


def test_the_page_sorts_filters_and_opens_a_case(browser, empty_project):
    result = samples["check"](300)
    visit(browser, render(empty_project, result))
    assert browser.find_element(By.TAG_NAME, "h1").text.startswith("Failed: 8 of 300")
    assert browser.execute_script("return [...document.images].every((i) => i.naturalWidth > 0)")
    assert len(case_names(browser)) == 100

    browser.find_element(By.XPATH, "//th[text()='Head']").click()
    browser.find_element(By.TAG_NAME, "button").click()
    by_time = sorted(result["cases"], key=lambda case: case["head"]["median"])
    assert case_names(browser) == [case["name"] for case in by_time]

    browser.find_element(By.TAG_NAME, "input").send_keys("SGEMM8/ regressed")
    assert case_names(browser) == ["kernels/sgemm8/impl=blocked/n=16"]
    row = browser.find_element(By.CSS_SELECTOR, "input + div tbody > tr")
    if row.get_attribute("aria-expanded") != "true":
        row.find_element(By.TAG_NAME, "td").click()
    details = browser.find_element(By.CLASS_NAME, "details")
    details.find_element(By.TAG_NAME, "summary").click()
    assert len(details.find_elements(By.TAG_NAME, "svg")) == 2
    assert "vector instructions 96 -> 0" in details.text and "-vmovups" in details.text


def test_the_page_fits_a_phone_and_follows_the_dark_scheme(browser, empty_project):
    run = render(empty_project, hostile_result("check", HOSTILE[0]))
    backgrounds = set()
    for scheme in ("light", "dark"):
        visit(browser, run, 375, scheme)
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 375
        body = browser.find_element(By.TAG_NAME, "body")
        backgrounds.add(body.value_of_css_property("background"))
    assert len(backgrounds) == 2
    assert all(name.startswith(HOSTILE[0]) for name in case_names(browser))


def test_the_dashboard_links_steps_to_commits(browser, empty_project):
    result = samples["baseline"](3, 40)
    visit(browser, render(empty_project, result))
    titles = [title.text for title in browser.find_elements(By.TAG_NAME, "h2")]
    assert titles[:3] == ["Got slower", "Got faster", "All cases"]

    plot = browser.find_element(By.CSS_SELECTOR, ".details svg")
    assert plot.find_elements(By.CLASS_NAME, "band")
    commit = result["cases"][1]["steps"][0]["commit"]
    assert [link.get_dom_attribute("href") for link in plot.find_elements(By.TAG_NAME, "a")] == [
        f"https://example.org/team/project/commit/{commit}"] * 2
