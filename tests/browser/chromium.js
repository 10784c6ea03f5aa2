// Headless Chromium, which CHROMIUM names if it is not on PATH.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export const onPath = (program) => process.env.PATH.split(delimiter).map((path) => join(path, program)).find(existsSync);

export const launchChromium = (args = []) => chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium"), args });

export const MARKUP = '<img src=x onerror="document.title=1"></script><b>bold</b>';
export const SCREENS = { desktop: { viewport: { width: 1280, height: 800 } }, phone: { viewport: { width: 390, height: 700 }, hasTouch: true } };
