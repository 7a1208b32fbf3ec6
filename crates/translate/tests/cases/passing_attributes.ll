; from 13 to 13, 12
declare void @resumes(i8* swiftasync)
