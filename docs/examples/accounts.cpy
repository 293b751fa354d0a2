       01  ACCOUNT.
           05  ACCOUNT-NO  PIC X(6).
           05  HOLDER      PIC X(16).
           05  BALANCE     PIC S9(7)V99 COMP-3.
