; from 3.6 to 3.7, 3.8
declare cc 1023 void @high()
declare cc 1024 void @higher()
