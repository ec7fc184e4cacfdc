// One test file, so that the module under test is compiled once.
import './fixed.suite.js';
import './roots.suite.js';
import './angles.suite.js';
import './vectors.suite.js';
import './rotations.suite.js';
import './wide.suite.js';
import './digest.suite.js';
import './closest.suite.js';
import './hull.suite.js';
import './tree.suite.js';
import './sifting.suite.js';
import './planes.suite.js';
