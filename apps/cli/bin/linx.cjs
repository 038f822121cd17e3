#!/usr/bin/env node
require("../../../dist/linx.cjs");
