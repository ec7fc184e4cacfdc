// One file for vitest, so that the suites share a browser and a build.
import './controls.suite.js';
import './focus.suite.js';
import './phone.suite.js';
import './stations.suite.js';
import './files.suite.js';
import './networks.suite.js';
import './development.suite.js';
import './guide.suite.js';
