"""Firefox behind the few calls of a Playwright tab that the tests of both browsers make.

Playwright drives only its own build of Firefox, so this one is driven by Marionette.
"""

import socket

from marionette_driver import Wait
from marionette_driver.marionette import Marionette

# Or Firefox would start a process for each page that is opened, and a few more in reserve.
FEW_PROCESSES = {"dom.ipc.keepProcessesAlive.file": 1, "dom.ipc.processPrelaunch.enabled": False}


class Firefox:
    def __init__(self, program):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        settings = {"headless": True, "gecko_log": "-", "app_args": ["--offline"], "startup_timeout": 300}
        self._driver = Marionette(port=port, app="fxdesktop", bin=program, prefs=FEW_PROCESSES, **settings)
        self._driver.start_session()

    @property
    def url(self):
        return self._driver.get_url()

    def goto(self, address):
        self._driver.navigate(address)

    def go_back(self):
        self._driver.go_back()

    def click(self, selector):
        found = self._driver.find_element("css selector", selector)
        self._driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", [found])
        found.click()

    def evaluate(self, expression):
        return self._driver.execute_script(f"return {expression}", sandbox=None)

    def wait_for_function(self, function):
        Wait(self._driver, timeout=120, interval=0.02).until(lambda _: self.evaluate(f"({function})()"))

    def close(self):
        self._driver.quit(in_app=False)
        self._driver.cleanup()
