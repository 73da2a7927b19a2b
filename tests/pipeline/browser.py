"""Headless Chromium with no network, and a report as its reader meets it."""

import csv
import io
import os
import shutil
import time

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = shutil.which("chromedriver")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


def start_chromium(profile):
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    # Chromium refuses to start as root with its sandbox.
    for flag in [*FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(DRIVER))


class Page:
    def __init__(self, driver, path, width=1280):
        self.driver = driver
        self.downloads = path.parents[1] / "downloads"
        self.downloads.mkdir(exist_ok=True)
        driver.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(self.downloads)}
        )
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        driver.get(path.as_uri())
        self.settle()

    def wait(self, condition):
        return WebDriverWait(self.driver, 60, poll_frequency=0.02).until(lambda _: condition())

    def settle(self):
        """Waits for the last figure. The console must be empty, and nothing may have been fetched."""
        self.wait(lambda: self.script("return document.body.ariaBusy") != "true")
        log = self.driver.get_log("browser")
        assert not log, log
        assert self.script("return performance.getEntriesByType('resource').length") == 0

    def script(self, code, *arguments):
        return self.driver.execute_script(code, *arguments)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector, attribute="innerText"):
        code = "return [...document.querySelectorAll(arguments[0])].map((node) => node[arguments[1]])"
        return self.script(code, selector, attribute)

    def click(self, selector):
        node = self.find(selector)
        self.script("arguments[0].scrollIntoView({block: 'center'})", node)
        node.click()
        self.settle()

    def choose(self, figure, **choices):
        for name, text in choices.items():
            Select(self.find(f"#{figure} select[name={name}]")).select_by_visible_text(text)
        self.settle()

    def chart(self, figure, code):
        """Runs code that knows the figure's ECharts instance as `chart`."""
        node = self.find(f"#{figure} [role=img]")
        return self.script(f"const chart = echarts.getInstanceByDom(arguments[0]); {code}", node)

    def download(self, figure):
        path = self.downloads / f"{figure}.csv"
        time.sleep(0.11)  # Chromium drops a page's downloads beyond ten a second
        self.click(f"#{figure} .download")
        self.wait(lambda: path.exists() and path.stat().st_size > 0)
        text = path.read_bytes().decode()
        path.unlink()
        assert text.startswith("\ufeff")
        return list(csv.DictReader(io.StringIO(text[1:], newline="")))
