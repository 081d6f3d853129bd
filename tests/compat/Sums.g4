grammar Sums;

program: (statement ';')* EOF;
statement: NAME '=' sum | 'print' sum;
sum: <assoc=right> sum '^' sum | sum ('*' | '/') sum | sum ('+' | '-') sum | '(' sum ')' | NAME | NUMBER;

NAME: [a-z]+;
NUMBER: [0-9]+;
SPACE: [ \n]+ -> skip;
