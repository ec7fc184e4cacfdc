// One test file, so that the module under test is compiled once.
import './math/fixed.suite.js';
import './math/roots.suite.js';
import './math/angles.suite.js';
import './math/vectors.suite.js';
import './math/rotations.suite.js';
import './math/wide.suite.js';
import './base/digest.suite.js';
import './collision/closest.suite.js';
import './collision/hull.suite.js';
import './collision/tree.suite.js';
import './collision/sifting.suite.js';
import './character/collide/planes.suite.js';
