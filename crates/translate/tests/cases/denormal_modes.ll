; from 23 to 17, 16, 10
declare void @a() denormal_fpenv(preservesign|dynamic, float: positivezero|ieee)
declare void @b() denormal_fpenv(dynamic)
