// Where commuters live and work, and the routes proposed for them.

export function commuters() {}

export function busRoutes() {}
