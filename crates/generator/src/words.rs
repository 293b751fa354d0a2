//! Word lists: bars part the choices, and semicolons part English, Spanish, German, French and Portuguese.

pub const FIRST_NAMES: &str = "Ann|Ben|Carla|Dev|Edith|Frank|Grace|Hugo|Ida|Jo|Kenji|Lena|Mary Ann|Noor|Otto|Rosalind;\
    Ana|José|Inés|Raúl|Pilar;Jörg|Uta|Jan|Heike;Zoé|Luc|Hélène|Yves;João|Rita|Inês|Caio";
pub const LAST_NAMES: &str = "Ash|Birch|Brook|Clay|Dale|Fairweather|Field|Frost|Heath|Lake|Marsh|Moss|O'Hill|Reed|\
    Stone|Thorn-Vale|Van Wood|West;Ríos|Peña|del Valle|Campos|Luna;Bär|Stein|Vogel|Grünwald|Busch;\
    Dubois|Rivière|Le Pré|Roche;Rocha|da Mata|Pinheiro|Leão";
pub const BRANDS: &str = "Acorn|Beacon|Blue Heron|Cobalt|Dune|Eastgate|Fern & Flint|Granite|Harbor|Ivy|Juniper|\
    Kestrel|Larch|Mill Race|Nova|Old Oak|Pine|Quarry|Route 9|Summit|Tri-County|3 Rivers";
pub const TRADES: &str = "Supply|Tools, Inc.|Foods|Freight Ltd|Co.|Dental Group|Electric|Motors LLC|Print|Farms;\
    S.A.|Hnos.|Comercial S.L.;GmbH|AG|Bau KG;SARL|et Fils|S.A.;Ltda.|Comércio|S/A";
pub const PLACES: &str = "Ashford|Bay City|Cedar Falls|Dunmore|Elk Grove|Fairview|Glen Rock|Hilltop|Ironwood|\
    Lakeside|Milton|New Harbor|Oakdale|Port Ellen|Riverton|St. Anne|Troy|Upper Mill|Westfield;\
    León|Cádiz|La Plata|Lima|Mérida|San Luis|Quito|Soria;Köln|Ulm|Bad Ems|Kiel|Jena|Fürth|Trier|Graz;\
    Nîmes|Lyon|Le Mans|Brest|Pau|Orléans|Metz|Albi;Évora|Porto|São Luís|Natal|Faro|Belém|Braga|Recife";
pub const DEPARTMENTS: &str = "Accounting|Assembly|Customer Service|Field Sales|Human Resources|IT|Legal|Maintenance|\
    Marketing|Parks & Grounds|Purchasing|Quality Control|Research|Shipping;\
    Ventas|Compras|Almacén|Recursos Humanos|Taller|Caja;Einkauf|Vertrieb|Lager|Fertigung|Personal|Versand;\
    Achats|Ventes|Atelier|Comptabilité|Accueil|Direction;Vendas|Compras|Estoque|Produção|Fiscal|Expedição";
pub const CATEGORIES: &str = "Beverages|Cleaning|Dry Goods|Electrical|Fasteners|Fuel and Oil|Hand Tools|Insurance|\
    Office Supplies|Paint|Postage|Rent|Repairs - Buildings|Safety|Travel|Utilities;\
    Bebidas|Limpieza|Papelería|Viajes|Seguros;Getränke|Miete|Porto|Werkzeug|Reisen;\
    Boissons|Loyer|Outillage|Voyages|Entretien;Bebidas|Aluguel|Limpeza|Viagens|Seguros";
pub const THINGS: &str = "Hex bolt|Washer|Copy paper|Toner|Valve|Cable, shielded|Gasket|Desk lamp|Pump seal kit|Hose|\
    Filter|Gloves|Bracket|Wall paint|Bearing|Ladder|Green tea|Switch|Tape|Drill bit set;\
    Tornillo|Papel|Válvula|Cable de red|Lámpara|Aceite;Schraube|Kabel|Dichtung|Rohr, verzinkt|Lüfter|Öl;\
    Vis|Câble|Papier|Joint de pompe|Écrou|Huile;Parafuso|Cabo de rede|Papel|Lâmpada|Óleo|Luva";
pub const SIZES: &str = "%/% in|M% x %0|%# mm|%00 ml|(box of %#)|No. %|%.# kg|XL|%#V|@@-%#|ratio %:1|A4";
pub const ACTIONS: &str = "Replace|Inspect|Refund for|Monthly charge:|Deliver|Return of|Repair|Order|Credit on|Test;\
    Compra de|Cambio de|Pago:;Lieferung|Austausch|Prüfung:;Achat|Retour|Contrôle :;Compra de|Troca de|Frete:";
pub const CLAUSES: &str = "as agreed by phone|per order %####|for the north site|before the end of the month|\
    and check for leaks|with % spare parts|after the second notice|at no extra cost|(see ticket %##)|in building %|\
    when stock arrives|under warranty, parts only|on behalf of the tenant;\
    según pedido %###|para la sede norte|antes de fin de mes|sin cargo;laut Auftrag %###|für das Werk Nord|\
    bis Ende des Monats|ohne Berechnung;selon commande %###|pour le site nord|avant la fin du mois|sans frais;\
    conforme pedido %###|para a filial norte|até o fim do mês|sem custo";
pub const FALSE_TOTALS: &str = "Total Care Kit|Total Comfort Ltd|Subtotal Press|Grand Total Games|Total station hire";
pub const MONTHS: &str = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec";
pub const TITLES: &str = "Activity Report|Detail Listing|Monthly Register|Transaction Journal|Status Summary|\
    Year-to-Date Analysis|Open Items|Audit Trail|Table %. Results by entry|Master File List|Edit List - Batch %##;\
    Listado General|Informe Mensual;Monatsliste|Übersicht;État mensuel|Liste détaillée;Relatório Mensal|Listagem";
pub const PROSE: &str = "Figures are provisional and may be revised.|Entries made after %:00 appear on the next run.|\
    This listing covers %# sites, of which % reported late.|Values may not add up because of rounding.|\
    Questions should go to the records office, extension %###.|A blank means that nothing was reported.|\
    The method was changed in 201#, so earlier years are not comparable.|Keep this copy for % years.;\
    Datos provisionales, sujetos a revisión.|Consultas en la extensión %##.;Alle Angaben ohne Gewähr.|\
    Rückfragen unter Durchwahl %##.;Données provisoires.|Renseignements au poste %##.;\
    Dados sujeitos a revisão.|Dúvidas no ramal %##.";
pub const PARAMETERS: &str = "Company: 0%|Sorted by: Entry|Include closed: No|From number: 000#|To number: 99999|\
    Currency: EUR|Requested by: OPS%#|Fiscal year: 202#|Period: 0%|Source file: run%##.dat|Selection: All;\
    Empresa: 0%|Moneda: EUR|Ejercicio: 202#;Mandant: %00|Währung: EUR|Jahr: 202#;\
    Société: 0%|Devise: EUR|Exercice: 202#;Empresa: 0%|Moeda: BRL|Exercício: 202#";
pub const PROMPTS: &str = "$ list --all|sw-02# show entries|SQL> select * from entries order by 1|\
    ops@node3:~$ status -l|C:\\DATA> report /full|db=> table latest_runs|admin> query detail";
pub const ENDINGS: &str = "*** End of Report ***|End of listing|* * *  E N D  * * *|-- end --|Job ended, code 0000|\
    Approved by: ______________    Date: __________;Fin del informe;Ende der Liste;Fin de l'état;Fim do relatório";
pub const COUNTS: &str = "~ rows selected.|(~ rows)|~ records listed|Number of entries: ~|Records printed . . . ~|\
    ~ rows in set (0.0# sec)|Total records: ~;~ registros;Anzahl Sätze: ~;~ lignes;Registros: ~";
pub const LEGENDS: &str = "Codes: A = active, H = held, X = closed|* estimated    ** revised|Source: records office|\
    (1) Includes transfers.|Key:  Y - yes   N - no   P - pending";
pub const DATES: &str = "m/d/y|m/d/Y|n/d/y|Y-m-d|Y-m-d|d-B-y|d-B-Y|d b Y|b d, Y|d/m/Y|Y/m/d|m-d-y|dBy|d.m.Y;\
    d/m/Y|d-m-Y;d.m.Y|d.m.y;d/m/Y|d/m/y;d/m/Y|Y-m-d";
pub const TOTALS: &str = "Total|Total ~|Total for ~|~ Total|Subtotal|^ Total|Total ^ ~|* ^ Totals|Sub-total:|\
    Totals for ^ ~:|** Total ~ **|Sum|~ subtotal;Total|Total ^|Suma ~;Summe|Summe ^ ~|Zwischensumme;\
    Total ~|Sous-total;Total ^|Subtotal|Soma ~";
pub const GRAND_TOTALS: &str = "Total|Totals:|Grand Total|Report Totals|*** Final Total|Overall|Total, all entries;\
    Total General;Gesamtsumme|Gesamt;Total général;Total Geral";
pub const BALANCES: &str = "Opening Balance,Closing Balance|Balance Forward,Ending Balance;\
    Saldo inicial,Saldo final;Anfangssaldo,Endsaldo;Solde initial,Solde final;Saldo anterior,Saldo final";
pub const STATISTICS: &str = "Average,Minimum,Maximum|Mean,Min,Max|Avg,Lowest,Highest;\
    Promedio,Mínimo,Máximo;Mittel,Min,Max;Moyenne,Min,Max;Média,Mín,Máx";
