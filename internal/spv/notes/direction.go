package notes

// Direction is on a member of a struct that a blend keeps at unit length.
const Direction Key = "@direction"
