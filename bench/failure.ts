/** Why a measurement has no figures to give. Its message is printed, with no stack. */
export class MeasurementFailure extends Error {}
