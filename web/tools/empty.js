// Stands in for the Node modules that a bundled decoder names and never reaches.
export {};
